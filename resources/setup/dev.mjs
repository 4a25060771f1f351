import { electronFlags, hasDisplay } from './find.mjs'
import { ensureDependencies } from './project.mjs'
import { fail, packageProgram, succeeds } from './run.mjs'
import { ensureElectron } from './runtime.mjs'
import { ensureSystemPackages, missingFor } from './system-packages.mjs'

ensureDependencies()
const electron = hasDisplay() && ensureSystemPackages(missingFor.window) && ensureElectron()
if (!electron) fail('development mode needs a display and Electron. "npm start" serves to a browser without them.')

const [node, ...program] = packageProgram('electron-vite')
const args = [...program, 'dev', '--watch', '--', ...electronFlags(), ...process.argv.slice(2)]
process.exitCode = succeeds(node, args, { env: { ...process.env, ELECTRON_EXEC_PATH: electron } }) ? 0 : 1
