// What macOS and Windows need, as far as it can be judged on any system.
import { spawn } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import fc from 'fast-check'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { parse } from 'yaml'
import { z } from 'zod'
import { hostConfig } from '../base/git/host-config'
import { listProcesses } from '../base/process/process-list'
import { forTerminal, pastShim } from '../base/process/windows-commands'
import { Store } from '../base/store/database'
import { windowsAppId } from '../start/desktop/app-id'
import { linkTo } from '../supervision/launching/link'
import { OwnTerminal } from '../supervision/launching/own-terminal'
import { sandbox, writeFiles, writePrograms } from '../testing/sandbox'

const packaging = parse(fs.readFileSync('resources/packaging/electron-builder.yml', 'utf8'))
const isAlive = async (pid: number) => (await listProcesses()).some((one) => one.pid === pid)

function pretend(system: string) {
  const real = process.platform
  Object.defineProperty(process, 'platform', { value: system })
  onTestFinished(() => void Object.defineProperty(process, 'platform', { value: real }))
}

describe('macOS', () => {
  test("git and SQLite sync past the drive's cache", () => {
    expect(hostConfig('darwin')).toContain('core.fsyncMethod=fsync')
    const store = new Store(path.join(sandbox().root, 'state.db'))
    onTestFinished(() => store.close())
    expect(store.get(z.object({ fullfsync: z.number() }), 'PRAGMA fullfsync')).toEqual({ fullfsync: 1 })
  })

  test.runIf(fs.existsSync('/bin/ps'))('a leftover that shows no environment is found by its birth', async () => {
    // Like macOS, this system is asked through ps. Linux's ps then shows no environment.
    pretend('freebsd')
    vi.resetModules()
    const { stampOf } = await import('../base/process/process-list')
    const { endTree } = await import('../base/process/process-tree')
    const shell = spawn('sh', ['-c', 'sleep 600 >/dev/null & echo $!'], { detached: true })
    const pid = Number((await shell.stdout.toArray()).join(''))
    onTestFinished(async () => {
      if (await isAlive(pid)) process.kill(pid)
    })
    const tree = { mark: 'hidden-mark', pid: shell.pid! }
    await endTree({ ...tree, birth: new Date(Date.now() - 3_600_000).toISOString() })
    expect(await isAlive(pid), 'an earlier program had the same id').toBe(true)
    await endTree({ ...tree, birth: stampOf(tree.pid) })
    expect(await isAlive(pid)).toBe(false)
  })
})

describe('Windows', () => {
  const PROMPT = '"Round" the totals\n& del "all"'
  const NPM = 'SET "_prog=node"\r\n)\r\n\r\ngoto #_undefined_# 2>NUL || title %COMSPEC% & "%_prog%"'

  function shim(text: string) {
    const dir = sandbox().root
    writeFiles(dir, { 'agent.CMD': `@ECHO off\r\n${text}\r\n` })
    return { dir, file: path.join(dir, 'agent.CMD') }
  }

  test.each([
    [`${NPM}  "%dp0%\\lib\\cli.js" %*`, 'node.exe DIR/lib/cli.js'],
    [`${NPM} --no-warnings "%dp0%\\lib\\cli.js" %*`, 'node.exe --no-warnings DIR/lib/cli.js'],
    ['"%dp0%\\lib\\agent.exe"   %*', 'DIR/lib/agent.exe'],
    [
      '  "%~dp0\\node.exe"  "%~dp0\\a\\cli.js" %*\r\n) ELSE (\r\n  node  "%~dp0\\a\\cli.js" %*\r\n)',
      'node.exe DIR/a/cli.js',
    ],
  ])('a prompt goes past the shim %j', (text, start) => {
    const { dir, file } = shim(text)
    const words = start.split(' ').map((word) => word.replace('DIR', dir))
    expect(pastShim([file, PROMPT], 'win32')).toEqual([...words, PROMPT])
    expect(pastShim([file, PROMPT], 'linux')).toEqual([file, PROMPT])
  })

  test.each(['python agent.py %*', `${NPM.replace('=node', '=sh')} "%dp0%\\agent" %*`])(
    'the batch file %j gets no prompt that cmd.exe would act on',
    (text) => {
      const { file } = shim(text)
      expect(forTerminal([file, 'Round the totals'], 'win32')).toEqual([file, ['Round the totals']])
      for (const prompt of ['a\nb', 'a&b', '%PATH%'])
        expect(() => forTerminal([file, prompt], 'win32')).toThrow('is a batch file')
    },
  )

  test("any arguments survive a terminal's command line", () => {
    // Microsoft's rule: before a quote each pair of backslashes is one, and an odd one makes the quote a letter.
    const split = (line: string) =>
      [...line.matchAll(/"((?:\\[^]|[^\\"])*)"/g)].map(([, inner]) =>
        inner!.replace(/(\\+)("|$)/g, (_, slashes, quote) => '\\'.repeat(slashes.length >> 1) + quote),
      )
    const arg = fc.string({ unit: fc.constantFrom('a', ' ', '"', '\\', '\n', '&') })
    const property = fc.property(fc.array(arg), (args) => {
      expect(split(String(forTerminal(['agent.exe', ...args], 'win32')[1]))).toEqual(args)
    })
    fc.assert(property, { seed: 1 })
  })

  test('Stop ends the tree of "swarmdeck run", but not an id that it has let go of', async () => {
    const { root } = sandbox()
    const asked = path.join(root, 'asked')
    vi.stubEnv('PATH', writePrograms(path.join(root, 'bin'), { taskkill: `echo "$@" >> ${asked}` }))
    pretend('win32')
    const terminal = new OwnTerminal({ command: [], cwd: root }, { mark: 'm', started() {}, ended() {} }, () => {})
    terminal.started(4242)
    await terminal.end()
    terminal.report({ code: 1 })
    await terminal.end()
    expect(fs.readFileSync(asked, 'utf8')).toBe('/PID 4242 /T /F\n')
  })

  test("a launch shares the user's files with no symbolic link", () => {
    const { home, root } = sandbox()
    writeFiles(home, { 'login.json': 'old', 'tmp/chat': '' })
    const symlink = vi.spyOn(fs, 'symlinkSync')
    onTestFinished(() => symlink.mockRestore())
    for (const name of ['login.json', 'tmp']) linkTo(path.join(home, name), path.join(root, name), 'win32')
    expect(symlink.mock.calls.map((call) => call[2])).toEqual(['junction'])
    fs.writeFileSync(path.join(root, 'login.json'), 'renewed')
    expect(fs.readFileSync(path.join(home, 'login.json'), 'utf8')).toBe('renewed')
  })

  test("git takes long paths, and notifications carry the installer's id", () => {
    expect(hostConfig('win32')).toContain('core.longpaths=true')
    expect(windowsAppId(true, 'Swarmdeck.exe')).toBe(packaging.appId)
  })
})
