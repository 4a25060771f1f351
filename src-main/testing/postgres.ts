import { execFileSync, type ExecFileSyncOptions } from 'node:child_process'
import fs from 'node:fs'
import net from 'node:net'
import os from 'node:os'
import path from 'node:path'
import { findPostgres } from '../../resources/setup/find.mjs'

// PostgreSQL refuses to run as root.
const NOBODY = 65_534

export function freePort() {
  return new Promise<number>((resolve) => {
    const server = net.createServer().listen(0, '127.0.0.1', () => {
      const { port } = server.address() as net.AddressInfo
      server.close(() => resolve(port))
    })
  })
}

/** A running PostgreSQL server of the test's own, on loopback, that asks for a password. */
export async function startPostgres() {
  const bin = findPostgres()
  if (!bin) throw new Error('PostgreSQL is not installed. "npm test" installs it, or says how.')
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'swarmdeck-postgres-'))
  const [port, password] = [await freePort(), 'plum-secret-41']
  fs.writeFileSync(path.join(dir, 'password'), password)
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined
  if (user) for (const file of [dir, path.join(dir, 'password')]) fs.chownSync(file, NOBODY, NOBODY)
  const options: ExecFileSyncOptions = { cwd: dir, env: { PATH: process.env.PATH, LC_ALL: 'C' }, ...user }
  const run = (program: string, ...args: string[]) =>
    execFileSync(path.join(bin, program), ['-D', 'data', ...args], options)
  run('initdb', '--no-sync', '--username=swarm', '--pwfile=password', '--auth=scram-sha-256', '--encoding=UTF8')
  const settings = `port = ${port}\nlisten_addresses = '127.0.0.1'\nunix_socket_directories = ''\nfsync = off\n`
  fs.appendFileSync(path.join(dir, 'data', 'postgresql.conf'), settings)

  const isUp = () => fs.existsSync(path.join(dir, 'data', 'postmaster.pid'))
  const start = () => {
    if (!isUp()) run('pg_ctl', 'start', '--wait', '--log=log')
  }
  const stop = () => {
    if (isUp()) run('pg_ctl', 'stop', '--wait', '--mode=fast')
  }
  start()
  return {
    url: `postgres://swarm:${password}@127.0.0.1:${port}/postgres`,
    password,
    start,
    stop,
    remove() {
      stop()
      fs.rmSync(dir, { recursive: true, force: true })
    },
  }
}
