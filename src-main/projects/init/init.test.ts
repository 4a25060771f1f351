import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { isRunning } from '../../base/process/process-list'
import { startSwarmdeck, swarmdeck } from '../../testing/command-line'
import { serveWorkspace, testHost } from '../../testing/host'
import { eventually, sandbox, writePrograms } from '../../testing/sandbox'

const PROJECT = {
  'package.json': '{"scripts":{"test":"vitest run"}}',
  'pnpm-lock.yaml': '',
  '.gitignore': '.env*\ninstalled\n',
}
/** Stands in for pnpm: its tests need the install and the copied file, and fail if the project has a file `broken`. */
const PNPM = `if [ "$1" = install ]; then touch installed; elif [ -e broken ]; then echo 'FAIL totals'; exit 3; else cat installed .env; fi`

function withPnpm(box: ReturnType<typeof sandbox>, script = PNPM) {
  return { PATH: `${writePrograms(path.join(box.root, 'bin'), { pnpm: script })}${path.delimiter}${process.env.PATH}` }
}

test('init tries each project, tells of the gate that fails, trusts what it wrote, and replaces nothing', async () => {
  const box = sandbox()
  const [web, api] = [box.repo('work/web', PROJECT), box.repo('work/api', { ...PROJECT, broken: '' })]
  box.repo('work/wiki', { 'package.json': '{' })
  web.write({ '.env': '', '.env.production': '' })
  const options = { cwd: path.join(box.root, 'work'), env: withPnpm(box) }
  const { code, json, stderr } = await swarmdeck(['init', '--yes', '--json'], options)
  expect(code).toBe(0)
  expect(json.trial).toMatchObject([
    { project: 'api', status: 'passed' },
    { project: 'api', gate: 'test', status: 'failed', output: 'FAIL totals\nIt ended with exit status 3.' },
    { project: 'web', status: 'passed' },
    { project: 'web', gate: 'test', status: 'passed' },
  ])
  expect(stderr).toMatch(/Gate "test" of api: pnpm test\n {2}FAILED/)
  expect(json.notes).toEqual([expect.stringContaining('"wiki" gets no gate. package.json cannot be read')])
  expect(json.text).toContain('copy: [.env]\n')
  for (const repo of [web, api]) expect(repo.git('worktree', 'list').split('\n')).toHaveLength(1)

  expect((await swarmdeck(['init', '--yes', '--json'], options)).json.error.code).toBe('settings_exist')
  const host = await serveWorkspace(options.cwd, { trust: false })
  expect(await host.operator.request('settings.state', {})).toMatchObject({ trusted: true, text: json.text })
  expect(host.core.settings.current()).toMatchObject({ merge: 'structural', stop_on: 'conflict' })
})

test('init runs nothing without a yes, asks again after a failure, and writes nothing after Ctrl+C', async () => {
  const box = sandbox()
  const repo = box.repo('shop', PROJECT)
  const note = path.join(box.root, 'ran')
  const answer = (lines: string, script = `touch ${note}; exit 1`) => {
    const run = startSwarmdeck(['init'], { cwd: repo.dir, env: withPnpm(box, script) })
    run.child.stdin.end(lines)
    return run
  }
  expect([await answer('').ended, fs.existsSync(note)]).toEqual([1, false])
  expect([await answer('y\n\n').ended, fs.existsSync(note)]).toEqual([1, true])

  const hanging = answer('y\n', `echo $$ > ${note}; exec sleep 60`)
  const pid = await eventually(() => Number(fs.readFileSync(note, 'utf8')))
  hanging.child.kill('SIGINT')
  expect([await hanging.ended, isRunning(pid)]).toEqual([1, false])
  expect([repo.git('status', '--short'), repo.git('worktree', 'list').split('\n').length]).toEqual(['', 1])
})

test('saving keeps a change on disk, a file with a mistake is not written, and line ends stay', async () => {
  const { repo, operator } = await testHost({ files: { 'swarmdeck.yaml': 'force: agent\n' } })
  const hash = async () => (await operator.request('settings.state', {})).hash
  const save = (text: string, from: string) => operator.request('settings.save', { text, hash: from })
  const first = await hash()
  repo.write({ 'swarmdeck.yaml': '# Mine\r\n' })
  for (const stale of [first, 'absent'])
    await expect(save('', stale)).rejects.toMatchObject({ code: 'settings_changed' })
  await expect(save('\nforce: all', await hash())).rejects.toThrow('line 2')
  expect(repo.read('swarmdeck.yaml')).toBe('# Mine\r\n')
  expect((await save('force: operator\n', await hash())).trusted).toBe(true)
  expect(repo.read('swarmdeck.yaml')).toBe('force: operator\r\n')

  let trial: { over: boolean; steps: object[] } | undefined
  operator.subscribe(
    'settings.trial',
    { text: 'checks: [{name: a, gate: true, command: [no-such]}]' },
    (now) => (trial = now),
  )
  await eventually(() => trial?.over)
  expect(trial?.steps).toMatchObject([{ status: 'failed', output: 'The program "no-such" was not found.' }])
})

test('a target that differs from last time is told until the operator has seen it', async () => {
  const host = await testHost()
  const targets = () => host.operator.request('targets.list', {})
  expect(await targets()).toEqual([{ project: '.', branch: 'main' }])
  host.repo.git('switch', '--quiet', '--create', 'spike')
  await host.restart()
  await host.restart()
  expect(await targets()).toEqual([{ project: '.', branch: 'spike', before: 'main' }])
  await host.operator.request('targets.seen', {})
  expect(await targets()).toEqual([{ project: '.', branch: 'spike' }])
})

test('a repository whose parts lie in folders gets one set-up and one gate for them', async () => {
  const box = sandbox()
  const parts = ['api', 'web'].flatMap((part) =>
    Object.entries(PROJECT).map(([file, text]) => [`${part}/${file}`, text]),
  )
  const repo = box.repo('shop', { ...Object.fromEntries(parts), 'web/broken': '', 'docs/Makefile': 'test:\n' })
  repo.write({ 'api/.env': '' })
  const { json } = await swarmdeck(['init', '--yes', '--json'], { cwd: repo.dir, env: withPnpm(box) })
  expect(json.text).toContain('cd api && pnpm test && cd .. && cd web && pnpm test')
  expect(json.trial).toMatchObject([{ status: 'passed' }, { output: expect.stringMatching(/^FAIL totals/) }])
})
