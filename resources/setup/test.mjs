import { findChromium } from './find.mjs'
import { ensureBuilt, ensureDependencies } from './project.mjs'
import { fail, packageProgram, say, succeeds } from './run.mjs'
import { ensureElectron } from './runtime.mjs'
import { ensureSystemPackages, missingFor } from './system-packages.mjs'
import { ensureGitea, ensureReftableGit, ensureTestPrograms } from './test-programs.mjs'

const [first, ...rest] = process.argv.slice(2)
const windowOnly = first === '--e2e'

function passes([program, ...args]) {
  return succeeds(program, args, { stdio: 'inherit' })
}

ensureDependencies()
ensureBuilt()
const windowNeeds = [missingFor.window, missingFor.virtualDisplay]
ensureSystemPackages(...windowNeeds, missingFor.browser)
ensureTestPrograms()
if (!windowOnly) ensureReftableGit()
if (!windowOnly) ensureGitea()

const linux = process.platform === 'linux'
const canShowWindow = !linux || windowNeeds.every((missing) => missing().length === 0)
const lacks = {
  electron: canShowWindow
    ? !ensureElectron() && 'no Electron runtime could be installed'
    : 'system packages are missing',
  browser: !findChromium() && 'Chromium was not found (set SWARMDECK_CHROMIUM to its path)',
}
const projects = Object.keys(lacks).filter((name) => !lacks[name])
const notRun = Object.keys(lacks)
  .filter((name) => lacks[name])
  .map((name) => `the ${name} tests were NOT RUN: ${lacks[name]}`)
if (notRun.length > 0 && process.env.CI && process.env.CI !== 'false') fail(notRun.join('; '))

const unitPassed = windowOnly || passes([...packageProgram('vitest'), 'run'])
const playwright = [...packageProgram('@playwright/test', 'playwright'), 'test', ...(windowOnly ? rest : [])]
const chosen = notRun.length > 0 ? projects.map((name) => `--project=${name}`) : []
const windowPassed = projects.length === 0 || passes([...playwright, ...chosen])

notRun.forEach(say)
process.exitCode = unitPassed && windowPassed ? 0 : 1
