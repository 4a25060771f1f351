import { type OverlapPair, type OverlapSide, pairId, type SidePath } from '@shared/api/overlaps'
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

export function meetsOf({ meets, paths, level, lines }: OverlapSide): SidePath[] {
  return meets ?? paths.map((path, at) => ({ path, other_path: path, level, lines: at === 0 ? lines : undefined }))
}

/** The paths that give the pair its level. Others that both are in may merge well. */
export function worstPaths(pair: OverlapPair): string[] {
  const worst = pair.sides.flatMap(meetsOf).filter(({ level }) => level === pair.level)
  return worst.length > 0 ? [...new Set(worst.map(({ path }) => path))] : pairPaths(pair)
}

export function pairSentence(pair: OverlapPair): string {
  const [both, where] = [pairNames(pair), firstAndRest(worstPaths(pair))]
  switch (pair.level) {
    case 'conflict':
      return `${both} have edits that would conflict in ${where}`
    case 'breaks': {
      const [one, other] = pair.sides
      const broken = meetsOf(one).find(({ level }) => level === 'breaks')
      const [changer, user] = broken?.changed_by === 'me' ? [one, other] : [other, one]
      return `${actorName(changer.agent)} removes or changes ${broken?.name ?? 'a name'}, which new lines of ${actorName(user.agent)} use`
    }
    case 'same_number':
      return `${both} add files with the same number: ${worstPaths(pair).join(' and ')}`
    case 'possible_duplicate':
      if (pair.by === 'similar') return `${both} describe much the same task`
      return `${both} have the same task${pair.task_key === undefined ? '' : `, ${pair.task_key}`}`
    case 'claimed': {
      const [one, other] = pair.sides
      if (one.level === other.level) return `${both} have both claimed ${where}`
      const [holder, visitor] = one.level === 'claimed' ? [other, one] : [one, other]
      return `${actorName(visitor.agent)} is working on ${firstAndRest(visitor.paths)}, which ${actorName(holder.agent)} has claimed`
    }
    case 'near':
      return `${both} work side by side, on ${where}`
    default:
      return `${both} are both in ${where}`
  }
}

/** Whether a side was told of the overlap at its present level. */
export function isTold({ level, told }: OverlapSide): boolean {
  return told !== undefined && rankOf(told.level) >= rankOf(level)
}
