import { hasDisplay } from './find.mjs'
import { ensureBuilt, ensureDependencies } from './project.mjs'
import { ensureElectron } from './runtime.mjs'
import { ensureSystemPackages, missingFor } from './system-packages.mjs'

ensureDependencies()
ensureBuilt()
// Whatever is still missing after this, the command line says so and serves the workbench to a browser.
if (hasDisplay() && !process.argv.includes('--headless') && ensureElectron()) ensureSystemPackages(missingFor.window)

// npm runs scripts at the project's root, but a folder that the user names is relative to where they are.
if (process.env.INIT_CWD) process.chdir(process.env.INIT_CWD)
await import('../../out/main/cli.js')
