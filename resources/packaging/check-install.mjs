// Installs Swarmdeck in each way that users can, and uses it. Name some of tarball, git and desktop to check only those.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { pathToFileURL } from 'node:url'
import { hasDisplay } from '../setup/find.mjs'
import { root } from '../setup/run.mjs'
import { Installation, output } from './installation.mjs'

const UNPACKED_RESOURCES = {
  linux: `linux${process.arch === 'x64' ? '' : `-${process.arch}`}-unpacked/resources`,
  darwin: `mac${process.arch === 'x64' ? '' : `-${process.arch}`}/Swarmdeck.app/Contents/Resources`,
  win32: 'win-unpacked/resources',
}
const timeout = 20 * 60_000

function installGlobally(scratch, source) {
  const prefix = path.join(scratch, 'prefix')
  output('npm', ['install', '--no-audit', '--no-fund', '--global', '--prefix', prefix, source], { cwd: scratch })
  return path.join(prefix, process.platform === 'win32' ? '' : 'bin', 'swarmdeck')
}

const WAYS = {
  tarball(scratch) {
    const [{ filename }] = JSON.parse(output('npm', ['pack', '--json', '--pack-destination', scratch], { cwd: root }))
    return installGlobally(scratch, path.join(scratch, filename))
  },
  git(scratch) {
    const commit = output('git', ['rev-parse', 'HEAD'], { cwd: root }).trim()
    return installGlobally(scratch, `git+${pathToFileURL(path.resolve(root)).href}#${commit}`)
  },
  desktop(scratch) {
    output('npm', ['run', 'package', '--', '--dir'], { cwd: root })
    const [app, ...inside] = UNPACKED_RESOURCES[process.platform].split('/')
    fs.cpSync(path.join(root, 'dist', app), path.join(scratch, app), { recursive: true, verbatimSymlinks: true })
    return path.join(scratch, app, ...inside, 'bin', 'swarmdeck')
  },
}

async function opensInBrowser(installation) {
  const noRuntime = { ELECTRON_OVERRIDE_DIST_PATH: installation.cwd }
  const { line, ended } = await installation.start(['.', '--json'], 'stdout', noRuntime)
  assert.match(await (await fetch(JSON.parse(line).ui_url)).text(), /<script/)
  await installation.landsThroughRelay('served.txt')
  installation.run('stop')
  assert.equal(await ended, 0)
}

async function opensWindow(installation) {
  assert.ok(hasDisplay(), 'The window needs a display. Run this under xvfb-run.')
  // The app would show a module that is missing in a message box, and wait for ever.
  installation.run('agent', 'list')
  const { line, ended } = await installation.start(['.'], 'stderr')
  assert.match(line, /the window is open/)
  while (!(await installation.start(['link'], 'stdout')).line.startsWith('http')) await sleep(200)
  await installation.landsThroughRelay('window.txt')
  installation.run('stop')
  return ended
}

for (const way of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(WAYS)) {
  await test(`installed from: ${way}`, { timeout }, async (t) => {
    assert.ok(Object.hasOwn(WAYS, way), `Choose among ${Object.keys(WAYS).join(', ')}.`)
    const installation = new Installation(t, WAYS[way])
    await t.test('it opens a repository', () => (way === 'desktop' ? opensWindow : opensInBrowser)(installation))
    await t.test('the relay starts a host by itself', () => installation.landsThroughRelay('relayed.txt'))
    await t.test('the demo passes', () => {
      const { claims } = installation.run('demo', '--headless')
      assert.ok(claims.length > 0 && claims.every((claim) => claim.holds))
    })
  })
}
