import fs from 'node:fs'
import path from 'node:path'
import { attempt, Failure } from '@shared/failure'
import { namesIn, readStateFile } from '../base/git/files'
import { runGit } from '../base/git/run'
import { identityOf } from '../base/workspace/moves'
import { isInside } from '../base/workspace/repository'
import { lastPlaceOf, placeFile, servedFile } from '../base/workspace/state-folder'
import type { Core } from './core'

/** The tables whose `data` names folders of the workspace. */
const WITH_FOLDERS = ['worktrees', 'land_intents', 'batches']

/** Notes where the workspace is. If it has moved, the worktrees and the records follow it. A crash repeats the steps. */
export async function followWorkspace(core: Core): Promise<void> {
  const { root, stateDir, log } = core
  const from = lastPlaceOf(stateDir)?.root ?? root
  if (from !== root && !fs.existsSync(from)) {
    await relinkWorktrees(core, from)
    rewriteRecords(core, from)
    const served = servedFile.read(stateDir)
    if (served) servedFile.write(stateDir, { ...served, root })
    log.info(`The workspace has moved from ${from} to ${root}.`)
  }
  placeFile.write(stateDir, { root, identity: identityOf(root) })
}

async function relinkWorktrees({ root, workspace, repositories, log }: Core, from: string): Promise<void> {
  const listed = attempt(() => workspace.listedWithRoot())
  for (const project of listed instanceof Failure ? [] : listed.map((one) => workspace.tryOpen(one))) {
    if (project instanceof Failure) continue
    // Git finds the worktrees that stayed. It must be told of those that lay inside the workspace and moved with it.
    const linked = path.join(repositories.at(project.dir).commonDir, 'worktrees')
    const moved = namesIn(linked)
      .map((name) => path.dirname(readStateFile(linked, name, 'gitdir') ?? '.'))
      .filter((dir) => isInside(from, dir))
      .map((dir) => path.join(root, path.relative(from, dir)))
      .filter((dir) => fs.existsSync(dir))
    await runGit(project.dir, ['worktree', 'repair', '--', ...moved]).catch((error: unknown) =>
      log.error(`Not all worktrees of "${project.name}" could follow the move.`, error),
    )
  }
}

function rewriteRecords({ root, store }: Core, from: string): void {
  const asJson = (folder: string): string[] => [JSON.stringify(folder), JSON.stringify(folder + path.sep).slice(0, -1)]
  const [[old = '', below = ''], [now = '', nowBelow = '']] = [asJson(from), asJson(root)]
  store.durably(() => {
    for (const table of WITH_FOLDERS)
      store.run(`UPDATE ${table} SET data = replace(replace(data, ?, ?), ?, ?)`, old, now, below, nowBelow)
  })
}
