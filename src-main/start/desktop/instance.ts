import { spawn } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { app } from 'electron'
import { electronFlags } from '../../../resources/setup/find.mjs'
import { stateDirOf } from '../../base/workspace/state-folder'
import { desktopDir } from './preferences'

const WORKSPACE_SWITCH = 'workspace'

export function workspaceAskedFor(): string | undefined {
  return app.commandLine.getSwitchValue(WORKSPACE_SWITCH) || undefined
}

/**
 * Each workspace has an app of its own, so that a crash or `swarmdeck stop` leaves the others alone. Chromium's
 * profile cannot be shared, and its lock is what finds the app that is open already. False if there is one: it was told.
 */
export function claimInstance(folder: string | undefined): boolean {
  const profile = path.join(
    desktopDir(),
    folder === undefined ? 'first-run' : path.basename(stateDirOf(path.resolve(folder))),
  )
  fs.mkdirSync(profile, { recursive: true, mode: 0o700 })
  app.setPath('userData', profile)
  return app.requestSingleInstanceLock()
}

export function startInstance(root: string): void {
  const args = [...(app.isPackaged ? [] : [app.getAppPath()]), ...electronFlags(), `--${WORKSPACE_SWITCH}=${root}`]
  spawn(process.execPath, args, { detached: true, stdio: 'ignore' })
    .on('error', (error) => console.error(`No window could be started for ${root}.`, error))
    .unref()
}
