// `npm run test:agents -- [WORD...] [PLAYWRIGHT OPTION...]` runs the tests whose program, file or title has every word.
import { AGENT_PROGRAMS, ensureAgentNode, ensureAgentProgram } from './agent-programs.mjs'
import { ensureBuilt, ensureDependencies } from './project.mjs'
import { fail, packageProgram } from './run.mjs'
import { ensureElectron } from './runtime.mjs'
import { missingForSeal, passesSealed } from './sealed.mjs'
import { ensureSystemPackages, missingFor } from './system-packages.mjs'

const HANDED_ON = ['CI', 'TERM', 'SCREENSHOTS', 'ELECTRON_OVERRIDE_DIST_PATH']

if (process.platform !== 'linux') fail('the agent programs are tested in a network namespace, which needs Linux.')
ensureDependencies()
ensureBuilt()
if (!ensureSystemPackages(missingForSeal, missingFor.window, missingFor.virtualDisplay)) process.exit(1)
if (!ensureElectron()) fail('no Electron runtime could be installed.')
const node = ensureAgentNode()
const programs = Object.fromEntries(AGENT_PROGRAMS.map((name) => [name, ensureAgentProgram(name, node)]))

const args = process.argv.slice(2)
const firstOption = args.findIndex((arg) => arg.startsWith('-'))
const options = firstOption < 0 ? [] : args.splice(firstOption)
const filter = `--grep=^${args.map((word) => `(?=.*(?:${word}))`).join('')}`

// The display leaves no socket or lock file in /tmp. Its abstract socket belongs to the network namespace.
const display = ['xvfb-run', '--auto-servernum', '--server-args=-screen 0 1920x1200x24 -nolisten unix -displayfd 1']
const playwright = [...packageProgram('@playwright/test', 'playwright'), 'test', '--config=e2e/agents', filter]
const variables = Object.fromEntries(HANDED_ON.map((name) => [name, process.env[name]]))
process.exitCode = passesSealed([...display, ...playwright, ...options], { ...programs, node }, variables) ? 0 : 1
