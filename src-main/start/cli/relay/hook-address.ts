import fs from 'node:fs'
import path from 'node:path'
import { isAlive } from '../../../base/agents/relay-process'
import { hookAddressesIn } from '../../../supervision/programs/hook-access'

/**
 * Lets the hooks of the program that started this relay speak as the relay's agent. start/hook/main.ts finds the file by
 * that program's process id. Returns the function that takes it back.
 */
export function shareWithHooks(stateDir: string, url: string, token: string): () => void {
  const folder = hookAddressesIn(stateDir)
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 })
  // A relay that was killed has left its file.
  for (const name of fs.readdirSync(folder))
    if (!isAlive({ pid: Number(name), connection: '' })) fs.rmSync(path.join(folder, name), { force: true })
  const file = path.join(folder, String(process.ppid))
  fs.writeFileSync(file, JSON.stringify({ origin: new URL(url).origin, token }), { mode: 0o600 })
  return () => fs.rmSync(file, { force: true })
}
