import fs from 'node:fs'
import path from 'node:path'
import { fileURLToPath } from 'node:url'

const command = [process.execPath, fileURLToPath(new URL('scripted-agent.mjs', import.meta.url)), '{prompt}']

/** A `swarmdeck.yaml` with automations on, and the launcher `script`. */
export const SCRIPTED_SETTINGS = `automations: true\nlaunchers:\n  script: { command: ${JSON.stringify(command)} }\n`

/** What the steps `note` and `hang` of an agent left in the test's home folder, once they have. */
export function leftBy(agent: string, name: 'note' | 'pids') {
  const file = path.join(process.env.HOME!, `${agent}.${name}.json`)
  return fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : undefined
}
