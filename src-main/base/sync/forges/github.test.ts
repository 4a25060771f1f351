import { expect, onTestFinished, test, vi } from 'vitest'
import { GITHUB_TOKEN, GithubStandIn } from '../../../testing/github'
import { sandbox } from '../../../testing/sandbox'
import { Connection } from './connection'
import { GITHUB, github, githubApi } from './github'

async function client(patienceMs?: number) {
  const standIn = await new GithubStandIn(sandbox().repo('shop')).start()
  onTestFinished(() => {
    standIn.stop()
    vi.useRealTimers()
  })
  const where = { api: githubApi(new URL(standIn.site)), owner: 'acme', repo: 'shop', patienceMs }
  const access = { ...where, findToken: async () => GITHUB_TOKEN, tokenHint: '', signal: new AbortController().signal }
  const connection = new Connection(GITHUB, access)
  return { standIn, connection, forge: github(connection) }
}

test.each([
  ['https://github.com', 'https://api.github.com'],
  ['https://acme.ghe.com/', 'https://api.acme.ghe.com'],
  ['https://code.example:8443', 'https://code.example:8443/api/v3'],
])('the API of %s', (site, api) => {
  expect(githubApi(new URL(site))).toBe(api)
})

test('every page is read, and what has not changed is not sent again', async () => {
  const { standIn, forge } = await client()
  const comment = () => standIn.add('/issues/1/comments', { body: 'Hm' })
  for (let count = 0; count < 200; count++) comment()
  expect(await forge.comments(1)).toHaveLength(200)
  standIn.requests.length = 0
  expect(await forge.comments(1)).toHaveLength(200)
  expect(standIn.requests.map((request) => request.slice(-3))).toEqual(['304', '304', '304', '304'])
  comment()
  expect(await forge.comments(1)).toHaveLength(201)
})

test.each([
  [
    'the reset',
    600,
    (now: number) => ({ status: 403, headers: { 'x-ratelimit-remaining': 0, 'x-ratelimit-reset': now / 1000 + 600 } }),
  ],
  ['retry-after', 30, () => ({ status: 429, headers: { 'retry-after': 30 } })],
  ['a minute', 60, () => ({ status: 403, body: { message: 'You have exceeded a secondary rate limit.' } })],
])('after a rate limit, nothing is sent until %s', async (_, seconds, limit) => {
  const { standIn, connection, forge } = await client()
  const now = Date.UTC(2030, 0)
  vi.useFakeTimers({ toFake: ['Date'], now })
  standIn.interfere = () => limit(now)
  await expect(forge.checks('abc')).rejects.toMatchObject({ code: 'rate_limited' })
  standIn.interfere = () => undefined
  vi.setSystemTime(now + seconds * 1000 - 1)
  connection.renew()
  await expect(forge.checks('abc')).rejects.toMatchObject({ code: 'rate_limited' })
  expect(standIn.requests).toHaveLength(1)
  vi.setSystemTime(now + seconds * 1000)
  expect(await forge.checks('abc')).toEqual([])
})

test('a token that may not read check runs still reads statuses, but one that may not read comments is refused', async () => {
  const { standIn, forge } = await client()
  standIn.add('/commits/abc/status', { context: 'lint', state: 'error' })
  standIn.interfere = (request) =>
    request.endsWith('/status') ? undefined : { status: 403, body: { message: 'Resource not accessible' } }
  expect((await forge.checks('abc')).map(({ state }) => state)).toEqual(['unknown', 'failed'])
  await expect(forge.comments(1)).rejects.toMatchObject({ code: 'auth_failed' })
  await expect(forge.checks('abc')).rejects.toMatchObject({ code: 'auth_failed' })
})

test('a missing issue, an outage and a foreign answer each name their cause', async () => {
  const { standIn, forge } = await client()
  await expect(forge.issue(9)).rejects.toMatchObject({
    code: 'forge_refused',
    hint: expect.stringContaining('acme/shop'),
  })
  standIn.interfere = () => ({ status: 502, body: { message: 'Server Error' } })
  await expect(forge.issue(9)).rejects.toMatchObject({
    code: 'forge_unreachable',
    message: expect.stringContaining('Server Error'),
  })
  standIn.interfere = () => ({ body: { welcome: 'to the hotel network' } })
  await expect(forge.issue(9)).rejects.toThrow('did not answer as GitHub does')
})

test('a request that hangs is given up', async () => {
  const { standIn, forge } = await client(50)
  standIn.interfere = () => 'hang'
  await expect(forge.read(1)).rejects.toMatchObject({
    code: 'forge_unreachable',
    message: expect.stringContaining('no answer in time'),
  })
})
