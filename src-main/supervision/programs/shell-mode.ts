// The hint is at the foot of the screen, beside a few lines of status.
const FOOT_LINES = 3

/** After a `!`, a program runs its input as a command, and would do so with a pasted text. So that counts as a dialog. */
export function shellModeOn(screen: readonly string[], hint: RegExp): string | undefined {
  const foot = screen.filter((line) => line.trim() !== '').slice(-FOOT_LINES)
  return foot.some((line) => hint.test(line)) ? 'Shell mode is on in its terminal' : undefined
}
