import { folderOf, isWithin, joinPath } from '@shared/paths'
import type { BranchCommit } from '../../base/git/log'
import type { Coordination } from '../../coordination/coordination'
import type { Clash } from '../../coordination/overlaps/overlap'
import { type Base, baseIn, changedFiles, type Session } from '../../coordination/sessions/session'
import { type OpenProject, pathIn } from '../../coordination/targets'
import type { SyntaxThread } from '../../projects/syntax/syntax-thread'
import { type Changeset, partsToLand } from '../changesets/changeset'
import type { PresentEdits } from '../present-edits'
import { breakOf, namesAtRisk } from './broken-names'
import { LandedSide } from './landed-side'
import { NameBook } from './name-book'
import { type Ground, type Need, Needs } from './needs'
import { isSequence, numberOf, stepOf } from './numbered-files'
import { isCode, mayClash, nameOf, type Side } from './side'
import { Sieve } from './sieve'

// Each is parsed twice. A larger change is a sweep by a tool, and its first files tell as much as all.
const MAX_PARSED_FILES = 100
const MAX_SEARCHED_FILES = 500
const MAX_COMMITS_TRIED = 10

/** A clash in a project's own paths, and how to find it again in an earlier state of the other side. */
interface Finding extends Pick<Clash, 'level' | 'path' | 'otherPath' | 'name' | 'changedBy'> {
  holdsIn(side: Side): Promise<boolean>
}

/** What my changes have that others can clash with. */
interface Exposure {
  side: Side
  ground: Ground
  needs: Need[]
  /** The files that import nothing. They are parsed only if the other side changes them too. */
  selfContained: string[]
  namesAtRisk: string[]
  /** The files that I add to a sequence. */
  numbered: string[]
}

/** Finds changes that merge and still break each other. It reads only changed files, and the modules that they import. */
export class ClashForecast {
  readonly #book: NameBook
  readonly #needs: Needs
  readonly #sieve = new Sieve()

  constructor(
    private readonly coordination: Coordination,
    private readonly edits: PresentEdits,
    syntax: SyntaxThread,
  ) {
    this.#book = new NameBook(syntax)
    this.#needs = new Needs(this.#book)
  }

  /** The clashes of `files` of mine with live sessions, and with the lands since `bases`. */
  async find(me: Session, files: readonly string[], bases: Record<string, Base>): Promise<Clash[]> {
    const changed = new Set(changedFiles(me))
    const mine = files.filter((file) => changed.has(file) && mayClash(file))
    const clashes: Clash[] = []
    for (const project of mine.length > 0 ? this.coordination.targets.projects() : []) {
      const side = this.#sideOf(me, project, mine)
      if (side.files.length > 0)
        clashes.push(...(await this.#inProject(me, project, side, baseIn({ bases }, project.name))))
    }
    return clashes
  }

  /** Reads and parses what `find` will ask about a changeset's own files. Many of these can run side by side. */
  async readAhead(changeset: Changeset): Promise<void> {
    for (const part of partsToLand(changeset)) {
      const project = this.coordination.targets.project(part.project)
      const files = [...new Set(part.steps.flatMap(({ changes }) => changes.map(({ path }) => path)))]
      const side: Side = { files, editOf: (file) => this.edits.sentIn(changeset, project, file) }
      if (part.base !== null) await this.#exposureOf(side, { repository: project.repository, commit: part.base })
    }
  }

  async #inProject(me: Session, project: OpenProject, side: Side, since: Base | undefined): Promise<Clash[]> {
    const { repository } = project
    const commit = (since ?? baseIn(me, project.name))?.commit ?? (await repository.objects.idOf('HEAD'))
    const hasLands = since !== undefined && (await this.#head(project, since)) !== undefined
    const isAlone = !this.#othersIn(me, project, ['']).next().value
    if (commit === null || (isAlone && !hasLands)) return []
    const exposure = await this.#exposureOf(side, { repository, commit })
    const { needs, selfContained, numbered } = exposure
    const homes = needs.flatMap(({ hops }) => hops.map(({ home }) => home))
    const mayBreak = exposure.namesAtRisk.length > 0
    const places = mayBreak ? [''] : [...homes, ...selfContained, ...numbered.map(folderOf)]
    const clashes: Clash[] = []
    const add = ({ level, name, changedBy, ...found }: Finding, other: Clash['other']): void => {
      const [mine, theirs] = [joinPath(project.path, found.path), joinPath(project.path, found.otherPath)]
      clashes.push({ level, name, changedBy, path: mine, otherPath: theirs, other })
    }
    for (const other of new Set(this.#othersIn(me, project, places))) {
      const changed = changedFiles(other)
      if (changed.length === 0) continue
      const theirs = this.#sideOf(other, project, changed)
      const users = mayBreak ? theirs.files.filter(isCode).slice(0, MAX_SEARCHED_FILES) : []
      for (const found of await this.#compare(exposure, theirs, users)) add(found, { session: other.id })
    }

    const lands = since ? await this.#landsSince(project, since, places) : []
    const [head] = lands
    if (!head) return clashes
    const landed = new LandedSide(project, commit, lands)
    const users = mayBreak ? await landed.users(this.#sieve, head, side.files, MAX_SEARCHED_FILES) : []
    for (const found of await this.#compare(exposure, landed.at(head), users)) {
      // The commit that brought it, so that later commits to the file are no news.
      const touching = lands.filter(({ paths }) => paths.includes(found.otherPath)).toReversed()
      let cause = touching.at(-1)
      for (const one of touching.slice(0, MAX_COMMITS_TRIED)) {
        if (!(await found.holdsIn(landed.at(one)))) continue
        cause = one
        break
      }
      if (cause) add(found, cause)
    }
    return clashes
  }

  async #exposureOf(side: Side, ground: Ground): Promise<Exposure> {
    const { objects } = ground.repository
    const exposure: Exposure = { side, ground, needs: [], selfContained: [], namesAtRisk: [], numbered: [] }
    for (const file of side.files.filter(isCode).slice(0, MAX_PARSED_FILES)) {
      const edit = await side.editOf(file)
      if (!edit) continue
      if (await this.#sieve.mayReachOut(file, edit)) exposure.needs.push(...(await this.#needs.of(ground, file, edit)))
      else exposure.selfContained.push(file)
      if (await this.#sieve.mayLoseNames(edit))
        exposure.namesAtRisk.push(...(await namesAtRisk(this.#book, side, file)))
    }
    for (const file of side.files.filter((one) => numberOf(nameOf(one)) !== undefined).slice(0, MAX_PARSED_FILES)) {
      if (!(await isAdded(side, file))) continue
      const folder = await objects.entry(ground.commit, folderOf(file))
      if (isSequence(folder ? [...(await objects.tree(folder.oid)).keys()] : [])) exposure.numbered.push(file)
    }
    return exposure
  }

  /** `users` are the files of theirs that may use a name which I have put at risk. */
  async #compare(mine: Exposure, theirs: Side, users: readonly string[]): Promise<Finding[]> {
    const findings: Finding[] = []
    for (const need of [...mine.needs, ...(await this.#needsInShared(mine, theirs))]) {
      const broken = await breakOf(this.#book, theirs, need)
      const holdsIn = async (side: Side): Promise<boolean> => (await breakOf(this.#book, side, need)) !== undefined
      if (broken)
        findings.push({
          level: 'breaks',
          changedBy: 'them',
          path: need.file,
          otherPath: broken.file,
          name: broken.name,
          holdsIn,
        })
    }
    for (const file of users) {
      const holdsIn = async (side: Side): Promise<boolean> => (await this.#brokenByMe(mine, side, file)).length > 0
      for (const { file: own, name } of await this.#brokenByMe(mine, theirs, file))
        findings.push({ level: 'breaks', changedBy: 'me', path: own, otherPath: file, name, holdsIn })
    }
    for (const own of mine.numbered) {
      for (const file of theirs.files.filter((one) => takeOnePlace(own, one))) {
        const holdsIn = (side: Side): Promise<boolean> => isAdded(side, file)
        if (await holdsIn(theirs)) findings.push({ level: 'same_number', path: own, otherPath: file, holdsIn })
      }
    }
    return [...new Map(findings.map((one) => [JSON.stringify(one), one])).values()]
  }

  async #needsInShared({ side, ground, selfContained }: Exposure, theirs: Side): Promise<Need[]> {
    const needs: Need[] = []
    for (const file of selfContained.filter((one) => theirs.files.includes(one))) {
      const [mine, other] = await Promise.all([side.editOf(file), theirs.editOf(file)])
      if (mine && other && (await this.#sieve.mayLoseNames(other)))
        needs.push(...(await this.#needs.of(ground, file, mine)))
    }
    return needs
  }

  async #brokenByMe(mine: Exposure, theirs: Side, file: string): Promise<{ file: string; name: string }[]> {
    const edit = await theirs.editOf(file)
    if (!edit?.after || !(mine.side.files.includes(file) || (await this.#sieve.mayReachOut(file, edit)))) return []
    if (!(await this.#sieve.mayUse(edit.after, mine.namesAtRisk))) return []
    const needs = await this.#needs.of(mine.ground, file, edit)
    const breaks = await Promise.all(needs.map((need) => breakOf(this.#book, mine.side, need)))
    return breaks.filter((one) => one !== undefined)
  }

  #sideOf(session: Session, project: OpenProject, files: readonly string[]): Side {
    const inner = this.coordination.targets.projectsBelow(project.path).filter(({ name }) => name !== project.name)
    const isHere = (file: string): boolean =>
      isWithin(file, project.path) && !inner.some((one) => isWithin(file, one.path))
    return {
      files: files.filter((file) => mayClash(file) && isHere(file)).map((file) => pathIn(project, file)),
      editOf: (file) => this.edits.editOf(session, project, file),
    }
  }

  /** The other sessions at or below these paths of a project. One may come more than once. */
  *#othersIn(me: Session, project: OpenProject, places: readonly string[]): Generator<Session> {
    const { index } = this.coordination.sessions
    for (const place of new Set(places))
      for (const id of index.paths.node(place ? joinPath(project.path, place) : project.path)?.within.keys() ?? [])
        if (id !== me.id) yield index.session(id)
  }

  /** Nothing if the branch has not moved. */
  async #head(project: OpenProject, { ref, commit }: Base): Promise<string | undefined> {
    const head = ref ? await this.coordination.targets.head(project, ref) : null
    return head === null || head === commit ? undefined : head
  }

  /** All of them, newest first, if any touches one of `places`. */
  async #landsSince(project: OpenProject, base: Base, places: readonly string[]): Promise<BranchCommit[]> {
    const head = await this.#head(project, base)
    if (!base.ref || head === undefined) return []
    const touching = await this.coordination.branchLogs.since(project.repository, base.ref, base.commit, head)
    return places.some((place) => touching(place).length > 0) ? touching('') : []
  }
}

async function isAdded(side: Side, file: string): Promise<boolean> {
  const edit = await side.editOf(file)
  return edit?.after !== undefined && edit.before === undefined
}

function takeOnePlace(a: string, b: string): boolean {
  return folderOf(a) === folderOf(b) && stepOf(a) !== stepOf(b) && numberOf(nameOf(a)) === numberOf(nameOf(b))
}
