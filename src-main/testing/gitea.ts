import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { promisify } from 'node:util'
import { findGitea } from '../../resources/setup/find.mjs'
import { freePort } from './postgres'
import { eventually, writeFiles } from './sandbox'

const PASSWORD = 'pear-secret-42'

// It calls nobody: no avatars, mail, webhooks or look-out for updates.
const settings = (port: number) => `
RUN_MODE = prod
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
DISABLE_WEBHOOKS = true
[api]
MAX_RESPONSE_ITEMS = 2
[actions]
ENABLED = false
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Error
`

/** A running Gitea of the test's own, on loopback, with the users `operator` and `reviewer`. Its pages hold two items. */
export async function startGitea() {
  const program = findGitea(path.resolve(import.meta.dirname, '../..'))
  if (!program) throw new Error('Gitea is not installed. "npm test" installs it, or says how.')
  const [dir, port] = [fs.mkdtempSync(path.join(os.tmpdir(), 'swarmdeck-gitea-')), await freePort()]
  writeFiles(dir, { 'custom/conf/app.ini': settings(port) })
  const options = {
    cwd: dir,
    env: { PATH: process.env.PATH, HOME: dir, USER: os.userInfo().username, GITEA_WORK_DIR: dir },
  }
  const run = (...args: string[]) => promisify(execFile)(program, args, options)
  await run('migrate')
  const account = ['--username=operator', `--password=${PASSWORD}`, '--email=operator@swarmdeck.invalid']
  await run('admin', 'user', 'create', '--admin', '--must-change-password=false', ...account)
  const server = spawn(program, ['web'], { ...options, stdio: 'ignore' })
  const ended = once(server, 'exit')
  const stop = async () => {
    server.kill('SIGKILL')
    await ended
    fs.rmSync(dir, { recursive: true, force: true, maxRetries: 5 })
  }
  const site = `http://127.0.0.1:${port}`

  /** Calls the API as a person would, such as `api('reviewer', 'POST /user/repos', {…})`. */
  const api = async (user: string, route: string, body?: object) => {
    const [method, address] = route.split(' ')
    const headers = { authorization: `Basic ${btoa(`${user}:${PASSWORD}`)}`, 'content-type': 'application/json' }
    const response = await fetch(`${site}/api/v1${address}`, { method, headers, body: body && JSON.stringify(body) })
    const text = await response.text()
    if (!response.ok) throw new Error(`${route} answered ${response.status}: ${text}`)
    return text ? JSON.parse(text) : undefined
  }
  try {
    await eventually(() => api('operator', 'GET /version').catch(() => undefined))
    const reviewer = { username: 'reviewer', email: 'reviewer@swarmdeck.invalid', password: PASSWORD }
    await api('operator', 'POST /admin/users', { ...reviewer, must_change_password: false })
    const scopes = ['write:repository', 'read:issue']
    const { sha1: token } = await api('operator', 'POST /users/operator/tokens', { name: 'swarmdeck', scopes })
    return {
      site,
      token,
      api,
      stop,
      remoteOf: (repo: string) => `http://operator:${PASSWORD}@127.0.0.1:${port}/operator/${repo}.git`,
    }
  } catch (error) {
    await stop()
    throw error
  }
}
