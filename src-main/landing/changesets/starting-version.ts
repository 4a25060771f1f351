import { setImmediate as nextTurn } from 'node:timers/promises'
import { codeOf } from '@shared/failure'
import { joinPath } from '@shared/paths'
import { type Entry, isFile, MODE } from '../../base/git/entries'
import { objectId } from '../../base/git/repository'
import type { Holding, ReadVersions, Version } from '../../coordination/read-versions'
import type { Session } from '../../coordination/sessions/session'
import type { OpenProject } from '../../coordination/targets'
import { buildsOn, lineDistance, linesOf, passesOver } from './line-distance'

// Larger files are not compared. They count as edits of the likeliest version.
export const MAX_COMPARED_BYTES = 2 << 20

/** Finds the version that an agent edited a file from, so that a whole file undoes no change that it has not read. */
export class StartingVersions {
  readonly #earlierBases: NonNullable<Session['earlierBases']>

  constructor(
    private readonly project: OpenProject,
    private readonly readVersions: ReadVersions,
    private readonly agent: string,
    session: Session | undefined,
  ) {
    this.#earlierBases = session?.earlierBases?.filter((base) => base.project === project.name) ?? []
  }

  isKnownWhole(inner: string, present: Entry | undefined): boolean {
    return this.readVersions.isKnownWhole(this.agent, joinPath(this.project.path, inner), present?.oid ?? null)
  }

  /** A deletion has no content to compare, so it starts from the likeliest version. */
  async ofDeletion(inner: string, present: Entry | undefined): Promise<Entry | undefined> {
    if (present && !isFile(present)) return present
    const oid = (await this.#candidates(inner, present)).find((version) => version !== null)
    return oid ? entryOf(oid, present) : present
  }

  /** The agent did not name the file, so if it may have seen only the folder without it, the file stays. */
  async ofFileInDeletedFolder(inner: string, present: Entry): Promise<Entry | undefined> {
    const isUnseen = this.#holding(inner).versions.length === 0 && (await this.#candidates(inner, present))[0] === null
    return isUnseen ? undefined : this.ofDeletion(inner, present)
  }

  async ofWholeFile(inner: string, present: Entry | undefined, content: Buffer): Promise<Entry | undefined> {
    const candidates = await this.#candidates(inner, present)
    const [likeliest] = candidates
    if (likeliest === undefined) return present
    const { repository } = this.project
    const oid = objectId(await repository.algorithm(), 'blob', content)
    const { versions, landed } = this.#holding(inner)
    // To send the very copy that was reverted is to ask for it again.
    if (landed?.isReverted && landed.oid === oid && candidates.includes(landed.from))
      return entryOf(landed.from, present)
    if (candidates.includes(oid)) return entryOf(oid, present)
    if (oid === present?.oid) return present
    const sizes = await Promise.all(
      [...candidates, present?.oid].map(async (one) => (one ? repository.objects.size(one) : 0)),
    )
    if (Math.max(content.length, ...sizes) > MAX_COMPARED_BYTES) return entryOf(likeliest, present)

    const sent = linesOf(content)
    let closest = { version: likeliest, lines: sent, distance: Infinity }
    for (const version of candidates) {
      const lines = await this.#lines(version)
      const distance = lineDistance(lines, sent)
      // A version that the agent never read can be close by chance, if others removed the same lines as the agent.
      const isRead = versions.some((one) => one.oid === version && one.lines === undefined)
      const isByChance = !isRead && version !== likeliest && passesOver(closest.lines, lines, sent)
      if (distance < closest.distance && !isByChance) closest = { version, lines, distance }
      await nextTurn()
    }
    // The agent may have read the present version from a checkout, which Swarmdeck does not see.
    const isFromPresent = present && buildsOn(closest.lines, await this.#lines(present.oid), sent)
    return isFromPresent ? present : entryOf(closest.version, present)
  }

  #holding(inner: string): Holding {
    return this.readVersions.get(this.agent, joinPath(this.project.path, inner))
  }

  /**
   * The versions that the agent may hold, likeliest first: those known whole from the newest, then the others from the
   * oldest. Empty if the agent can only have started from the present version.
   */
  async #candidates(inner: string, present: Entry | undefined): Promise<Version[]> {
    const { versions, landed } = this.#holding(inner)
    if (this.isKnownWhole(inner, present) && !versions.at(-1)?.hasRivals) return []
    const whole = versions
      .filter(({ lines }) => lines === undefined)
      .toSorted((a, b) => Number(b.isOutread ?? false) - Number(a.isOutread ?? false))
      .map(({ oid }) => oid)
    const others: Version[] = []
    for (const { commit, since } of this.#earlierBases)
      if (since >= (landed?.at ?? 0)) others.push(...(await this.#versionAt(commit, inner)))
    others.push(...versions.map(({ oid }) => oid))
    const isOlder = (version: Version): boolean => version !== (present?.oid ?? null)
    const likely = new Set([
      ...(landed?.isReverted ? [landed.from] : []),
      ...whole.toReversed(),
      ...others.filter(isOlder),
    ])
    if (![...likely].some(isOlder)) return []

    const kept = new Set<Version>()
    for (const version of likely) {
      if (await this.#exists(version)) kept.add(version)
      else if (version === landed?.oid && (await this.#exists(landed.origin))) kept.add(landed.origin)
    }
    return [...kept]
  }

  /** None if something other than a file was there, or if the commit was dropped and `git gc` has removed it. */
  async #versionAt(commit: string | null, inner: string): Promise<Version[]> {
    try {
      const entry = await this.project.repository.objects.entry(commit, inner)
      return entry && !isFile(entry) ? [] : [entry?.oid ?? null]
    } catch (error) {
      if (codeOf(error) === 'object_missing') return []
      throw error
    }
  }

  async #exists(version: Version): Promise<boolean> {
    return version === null || (await this.project.repository.objects.info(version)) !== undefined
  }

  async #lines(version: Version): Promise<string[]> {
    return version === null ? [] : linesOf(await this.project.repository.objects.blob(version))
  }
}

/** Keeps the present mode, since a file that is sent whole names none. */
function entryOf(version: Version, present: Entry | undefined): Entry | undefined {
  return version === null ? undefined : { mode: present?.mode ?? MODE.file, oid: version }
}
