import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import net from 'node:net'
import path from 'node:path'
import { TLSSocket } from 'node:tls'
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest'
import { startSwarmdeck, swarmdeck } from '../../testing/command-line'
import { serveWorkspace, TestAgent } from '../../testing/host'
import { clonesOf } from '../../testing/machines'
import { startPostgres } from '../../testing/postgres'
import { eventually, rows, sandbox, writeFiles } from '../../testing/sandbox'

let postgres: Awaited<ReturnType<typeof startPostgres>>
beforeAll(async () => void (postgres = await startPostgres()))
afterAll(() => postgres.remove())

/** The laptop's workspace is the repository itself. On the desktop it is the folder `shop`, and its address differs. */
function twoWorkspaces(leaseSeconds = 30) {
  const box = sandbox()
  const { remote, clone } = clonesOf(box, { 'a.txt': rows(), 'src/b.txt': rows(), 'swarmdeck.yaml': 'remote: origin' })
  clone('laptop')
  clone('desktop/shop').git('remote', 'set-url', 'origin', `file://${remote.dir}/`)
  writeFiles(box.root, { 'desktop/swarmdeck.yaml': 'remote: origin' })
  const settle = (machine: string, database = postgres.url) => {
    const settings = `database: ${database}\nmachine: ${machine}\nlease_seconds: ${leaseSeconds}\n`
    writeFiles(box.root, { 'state/settings.yaml': settings })
    return path.join(box.root, machine)
  }
  const serve = async (machine: string, database?: string) => {
    const host = await serveWorkspace(settle(machine, database))
    const state = () => host.operator.request('machines.state', {})
    const guests = async () => (await host.operator.request('sessions.list', {})).filter((one) => one.machine)
    return { host, state, guests, ada: await host.agent('ada') }
  }
  return { box, settle, serve }
}

async function twoHosts(leaseSeconds?: number) {
  const { serve } = twoWorkspaces(leaseSeconds)
  const hosts = { laptop: await serve('laptop'), desktop: await serve('desktop') }
  for (const { state } of Object.values(hosts))
    await eventually(async () => (await state()).others.length === 1 && !(await state()).lost)
  return hosts
}

test('a claim on one host stops a land on the other, whatever the layout and though the agents share a name', async () => {
  const { laptop, desktop } = await twoHosts()
  await desktop.ada.start('Fix the footer')
  const { session } = await laptop.ada.start('Split the module', { claims: ['src'] })
  const stopped = await desktop.ada.land({ 'shop/src/b.txt': 'new' })
  expect(stopped.stopped_by).toMatchObject([
    { level: 'claimed', agent: 'ada@laptop', session, untrusted: { other_path: 'shop/src' } },
  ])
  expect((await desktop.ada.try('task_end', { session })).error.code).toBe('not_yours')
  expect((await desktop.ada.try('send_message', { to: 'ada@laptop', text: 'Hi' })).error.code).toBe('other_machine')

  await desktop.ada.call('task_update', { claims: ['shop'] })
  const { sessions } = await laptop.ada.call('who', { path: 'a.txt' })
  expect(sessions).toMatchObject([{ agent: 'ada@desktop', machine: 'desktop', untrusted: { claims: ['a.txt'] } }])
  await laptop.ada.call('task_end')
  await eventually(async () => (await desktop.guests()).length === 0)
})

test("a duplicate and its land are heard across machines, and a land's notice names its agent", async () => {
  const { laptop, desktop } = await twoHosts()
  const bo = await laptop.host.agent('bo')
  await laptop.ada.start('Round the totals', { task_key: 'BILL-42' })
  await bo.start('Rename a row')
  const { context } = await desktop.ada.start('Mend the rounding', { task_key: 'BILL-42' })
  expect(context.duplicates).toMatchObject([{ agent: 'ada@laptop', by: 'task_key' }])
  const { commits } = await desktop.ada.land({ 'shop/a.txt': rows({ 1: 'desktop' }) })
  const heard = { level: 'landed', agent: 'ada@desktop', commit: commits[0].commit }
  expect((await laptop.ada.land({ 'other.txt': 'x' })).stopped_by).toMatchObject([{ ...heard, by: 'task_key' }])
  expect((await bo.land({ 'a.txt': rows({ 20: 'laptop' }) })).stopped_by).toMatchObject([heard])
})

test('while the database is lost the last known sessions stay in force, and hosts catch up when it is back', async () => {
  const { laptop, desktop } = await twoHosts(4)
  const [bo, cy] = await desktop.host.agents('bo', 'cy')
  await desktop.ada.start('Fix the footer')
  const { session } = await laptop.ada.start('Split the module', { claims: ['src'] })
  await bo.start('Drop the banner')
  await eventually(async () => (await desktop.guests()).length === 1 && (await laptop.guests()).length === 2)
  postgres.stop()
  onTestFinished(() => postgres.start())
  await eventually(async () => (await desktop.state()).lost)

  const stopped = await desktop.ada.land({ 'shop/src/b.txt': 'new' })
  expect(stopped).toMatchObject({ status: 'stopped', shared_sessions: { lost_since: expect.any(String) } })
  expect((await bo.land({ 'shop/banner.txt': 'gone' })).status).toBe('landed')
  await cy.start('Begun in the dark')
  postgres.start()
  const titles = async () => (await laptop.guests()).map(({ title }) => title).toSorted()
  await expect.poll(titles).toEqual(['Begun in the dark', 'Fix the footer'])
  await eventually(async () => !(await desktop.state()).lost)
  expect((await cy.call('who')).shared_sessions).toBeUndefined()
  await expect.poll(desktop.guests).toMatchObject([{ session }])
})

test('the sessions of a host that dies lapse with its lease, and return with it', async () => {
  const { settle, serve } = twoWorkspaces(2)
  const desktop = await serve('desktop')
  const cwd = settle('laptop')
  const laptop = startSwarmdeck(['serve', '--json', '--trust'], { cwd })
  const { mcp_url } = await laptop.firstLine()
  const ada = new TestAgent('ada', (await swarmdeck(['agent', 'add', 'ada', '--json'], { cwd })).json[0].token)
  await ada.connect(mcp_url)
  await ada.start('Split the module', { claims: ['src'] })
  await eventually(async () => (await desktop.guests()).length === 1)
  await ada.client.close()
  laptop.child.kill('SIGKILL')
  await eventually(async () => (await desktop.guests()).length === 0)
  expect((await desktop.ada.land({ 'shop/src/b.txt': 'new' })).status).toBe('landed')
  await serveWorkspace(cwd)
  await eventually(async () => (await desktop.guests()).length === 1)
})

test.each([
  ['a wrong password', (url: string) => url.replace(postgres.password, 'pear-secret'), /authentication failed/],
  ['an address that is none', (url: string) => url.replace(postgres.password, '12/pear-secret'), /not of the form/],
  ['TLS that the server lacks', (url: string) => `${url}?sslmode=verify-full`, /the server offers none/],
  ['a certificate file that is missing', (url: string) => `${url}?sslrootcert=/no/such.pem`, /no\/such\.pem/],
])('%s is reported without the password, which no program inherits', async (_, spoil, reason) => {
  const { serve } = twoWorkspaces()
  vi.stubEnv('SWARMDECK_DATABASE_URL', spoil(postgres.url))
  const { ada, host, state } = await serve('laptop')
  await eventually(async () => reason.test((await state()).lost?.reason ?? ''))
  const landed = await ada.land({ 'a.txt': 'new' })
  expect(landed).toMatchObject({ status: 'landed', shared_sessions: { reason: expect.stringMatching(reason) } })
  const seen = [landed, await state(), await ada.call('meta_exec', { command: ['env'] })]
  const { stateDir } = host.core
  await host.stop()
  const stored = fs.readdirSync(stateDir, { withFileTypes: true }).filter((entry) => entry.isFile())
  const texts = stored.map(({ name }) => fs.readFileSync(path.join(stateDir, name), 'latin1'))
  expect([JSON.stringify(seen), ...texts].some((text) => text.includes('pear-secret'))).toBe(false)
})

/** The database's address, with the port of a server that the test plays. */
async function addressOf(serve: (socket: net.Socket) => void) {
  const server = net.createServer((socket) => serve(socket.on('error', () => {})))
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))
  onTestFinished(() => void server.close())
  return postgres.url.replace(/:\d+\//, `:${(server.address() as net.AddressInfo).port}/`)
}

test('under sslmode=require, a certificate that nobody vouches for is explained', async () => {
  const { box, serve } = twoWorkspaces()
  const file = path.join(box.root, 'own.pem')
  const make = 'req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -subj /CN=db -keyout'
  const cert = execFileSync('openssl', [...make.split(' '), file], { stdio: 'pipe' })
  const address = await addressOf((socket) =>
    socket.once('data', () => {
      socket.write('S')
      new TLSSocket(socket, { isServer: true, cert, key: fs.readFileSync(file) }).on('error', () => {})
    }),
  )
  const { state } = await serve('laptop', `${address}?sslmode=require`)
  expect((await eventually(async () => (await state()).lost)).reason).toMatch(/not trusted: self.signed.*sslrootcert/)
})

test('behind a pooler that drops notifications the host says so, and a claim still stops a land', async () => {
  const NOTIFICATION = 'A'.charCodeAt(0)
  const address = await addressOf((client) => {
    const server = net.connect(Number(new URL(postgres.url).port), '127.0.0.1').on('error', () => {})
    let rest = Buffer.of()
    client.on('close', () => server.destroy()).pipe(server)
    server.on('data', (chunk) => {
      rest = Buffer.concat([rest, chunk])
      for (let size; rest.length > 4 && rest.length >= (size = 1 + rest.readInt32BE(1)); rest = rest.subarray(size))
        if (rest[0] !== NOTIFICATION) client.write(rest.subarray(0, size))
    })
  })
  const { serve } = twoWorkspaces()
  const [laptop, desktop] = [await serve('laptop'), await serve('desktop', address)]
  expect(await eventually(async () => (await desktop.state()).warning)).toContain('pooler in transaction mode')
  await laptop.ada.start('Split the module', { claims: ['src'] })
  expect((await desktop.ada.land({ 'shop/src/b.txt': 'new' })).status).toBe('stopped')
  expect((await laptop.state()).warning).toBeUndefined()
})

test('a database that never answers holds up no land', async () => {
  const address = await addressOf((socket) => socket.resume())
  const { ada } = await twoWorkspaces().serve('laptop', address)
  const landed = await ada.land({ 'a.txt': 'new' })
  expect(landed).toMatchObject({ status: 'landed', shared_sessions: { lost_since: expect.any(String) } })
})

test('an agent that has gone holds nothing up on another machine, also once its session is restored', async () => {
  const { laptop, desktop } = await twoHosts()
  const { session, worktree } = await laptop.ada.start('Split the module', { claims: ['src'], worktree: true })
  writeFiles(worktree, { 'src/b.txt': 'draft\n' })
  await eventually(async () => (await desktop.guests()).length === 1)
  await laptop.host.operator.request('agents.revoke', { name: 'ada' })
  await laptop.host.operator.request('sessions.restore', { session })
  const marker = await (await laptop.host.agent('bo')).start('Fix the footer', { paths: ['a.txt'] })
  await expect.poll(async () => (await desktop.guests()).map((one) => one.session)).toEqual([marker.session])
  expect((await desktop.ada.land({ 'shop/src/b.txt': 'new' })).status).toBe('landed')
})
