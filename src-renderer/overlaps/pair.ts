import { type OverlapPair, type OverlapSide, pairId } from '@shared/api/overlaps'
import { rankOf } from '@shared/notices'
import { actorName, firstAndRest } from '@shared/sentences'

export function pairKey({ sides }: OverlapPair): string {
  return pairId(sides.map(({ session }) => session))
}

export function pairNames({ sides }: OverlapPair): string {
  return sides.map(({ agent }) => actorName(agent)).join(' and ')
}

export function pairPaths({ sides }: OverlapPair): string[] {
  return [...new Set(sides.flatMap(({ paths }) => paths))]
}

export function pairSentence(pair: OverlapPair): string {
  const [both, where] = [pairNames(pair), firstAndRest(pairPaths(pair))]
  switch (pair.level) {
    case 'conflict':
      return `${both} have edits that would conflict in ${where}`
    case 'possible_duplicate':
      return `${both} ${pair.by === 'similar' ? 'describe much the same task' : 'have the same task'}`
    case 'claimed':
      return `${both} meet on a claim, in ${where}`
    case 'near':
      return `${both} work side by side, on ${where}`
    default:
      return `${both} are both in ${where}`
  }
}

/** Whether a side has heard of the overlap as bad as it is now. */
export function isTold({ level }: OverlapPair, { told }: OverlapSide): boolean {
  return told !== undefined && rankOf(told.level) >= rankOf(level)
}
