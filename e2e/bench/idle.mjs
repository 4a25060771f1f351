import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { findOnPath } from '../../resources/setup/find.mjs'
import { report, rounded } from './figures.mjs'
import { Rig, sourceFile, usageOf } from './rig.mjs'

const SESSIONS = 50
const SETTLE_MS = 15_000
// Longer than the host's slowest regular upkeep.
const WATCH_MS = 65_000

export function idle() {
  return Rig.during(async (rig) => {
    const dir = rig.repo('served', 208)
    const [bin, started] = ['bin', 'started'].map((name) => path.join(rig.root, name))
    fs.mkdirSync(bin)
    fs.writeFileSync(path.join(bin, 'git'), `#!/bin/sh\necho >> '${started}'\nexec '${findOnPath('git')}' "$@"\n`, {
      mode: 0o755,
    })
    rig.env.PATH = `${bin}${path.delimiter}${rig.env.PATH}`
    const host = await rig.host(dir)
    for (const [index, client] of (await host.agents(SESSIONS)).entries()) {
      const { worktree } = await client.call('task_start', { task: 'Rest', paths: [sourceFile(index)], worktree: true })
      fs.appendFileSync(path.join(worktree, sourceFile(index)), '// edited\n')
    }
    await pause(SETTLE_MS)
    const [before, startedBefore] = [usageOf(host.pid), fs.statSync(started).size]
    await pause(WATCH_MS)
    report(`${SESSIONS} idle worktree sessions, each with an edit, for ${WATCH_MS / 1000} s`, {
      'git processes started': fs.statSync(started).size - startedBefore,
      processor: `${rounded((100 * (usageOf(host.pid).cpuMs - before.cpuMs)) / WATCH_MS)}% of a core`,
    })
  })
}
