import type { Conflict } from '@shared/changesets'

/** What to add to the guidance for these conflicts. Each sentence starts with a space. */
export function conflictAdvice(conflicts: readonly Conflict[]): string {
  const commands = [...new Set(conflicts.flatMap(({ regenerate }) => regenerate ?? []))].map((one) => `"${one}"`)
  const locks = ` Do not mend a lock file by hand: mend its manifest, take the target's lock file, and run ${commands.join(' or ')} in its folder.`
  const both = ` Where "proposal" is "keep_both", both sides only add lines: "ours" followed by "theirs" may do, if you have checked their order and names.`
  return (commands.length > 0 ? locks : '') + (conflicts.some(({ proposal }) => proposal) ? both : '')
}
