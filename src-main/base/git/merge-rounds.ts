import { setImmediate as nextTurn } from 'node:timers/promises'
import pLimit from 'p-limit'
import { type Blobs, writeCommits } from './fast-import'
import { type Merge, MERGE_CONFIG, mergeVersions, scratchCommits, type Versions } from './merge-tree'
import type { Repository } from './repository'
import { gitFields } from './run'

interface Request {
  versions: Versions
  blobs: Blobs
}

interface Round {
  requests: Request[]
  /** In the order of the requests. A request with conflicts gets `undefined`. */
  cleanMerges: Promise<(Merge | undefined)[]>
}

const gathering = new WeakMap<Repository, Round>()
const running = new WeakMap<Repository, Promise<unknown>>()
const alone = pLimit(4)

/** As `mergeVersions`, but clean merges that are asked for together share their git processes. */
export async function mergeInRound(repository: Repository, versions: Versions, blobs: Blobs): Promise<Merge> {
  const round = gathering.get(repository) ?? openRound(repository)
  const index = round.requests.push({ versions, blobs }) - 1
  return (await round.cleanMerges)[index] ?? alone(() => mergeVersions(repository, versions, blobs))
}

function openRound(repository: Repository): Round {
  const requests: Request[] = []
  const cleanMerges = Promise.all([running.get(repository), nextTurn()]).then(() => {
    gathering.delete(repository)
    // One bad merge fails the whole round. Each is then tried alone, and gets its own error.
    return requests.length > 1 ? mergeAll(repository, requests).catch(() => []) : []
  })
  const round = { requests, cleanMerges }
  gathering.set(repository, round)
  running.set(repository, cleanMerges)
  return round
}

async function mergeAll(repository: Repository, requests: readonly Request[]): Promise<(Merge | undefined)[]> {
  const sides = await Promise.all(
    requests.map(({ versions }, index) => scratchCommits(repository, versions, index * 3)),
  )
  const ids = await writeCommits(repository, sides.flat(), new Map(requests.flatMap(({ blobs }) => [...blobs])))
  const pairs = requests.map((_, index) => ({
    base: ids[index * 3] ?? '',
    ours: ids[index * 3 + 1] ?? '',
    theirs: ids[index * 3 + 2] ?? '',
  }))
  const input = pairs.map(({ ours, theirs }) => `${ours} ${theirs}\n`).join('')
  const args = ['merge-tree', '--stdin', '--name-only', '--no-messages']
  const fields = await gitFields(repository.dir, args, { input, config: MERGE_CONFIG })
  // For each merge: 1 if it is clean, its tree, the conflicted paths, and an empty field.
  let at = 0
  return pairs.map((labels) => {
    const [status, tree] = fields.slice(at, at + 2)
    at = fields.indexOf('', at) + 1
    return status === '1' && tree ? { tree, conflicts: [], stages: new Map(), labels } : undefined
  })
}
