import fs from 'node:fs'
import path from 'node:path'
import { gatherRun } from '@shared/timeline/gather-run'
import { encodeRun } from '@shared/timeline/run-file'
import { backUp } from '../start/cli/backup'
import { DATABASE_FILE } from '../base/workspace/state-folder'
import { copyDatabase } from '../base/store/database-file'
import { journalFileOf } from '../base/store/journal-file'
import { testHost } from './host'
import { rows } from './sandbox'
import { startInWorktree } from './worktree'

const SETTINGS = `automations: true
launchers: { script: { command: [git, --version] } }
checks:
  - { name: gate, command: [git, --version], gate: true }
`

/** Does a little of everything on a real host, and keeps its state folder, a backup, its run and its repository in `dir`. */
export async function storeState(dir: string) {
  const host = await testHost({ files: { 'swarmdeck.yaml': SETTINGS } })
  const [ada, bo, cy, dee] = await host.agents('ada', 'bo', 'cy', 'dee')
  await bo.start('Log every refund', { task_key: 'BILL-2' })
  await cy.start('Rename the columns')
  await ada.land({ 'src/a.txt': rows({ 1: 'ada' }) }, { request_id: 'first' })
  await bo.land({ 'src/a.txt': rows({ 20: 'bo' }) })
  const { changeset } = await cy.land({ 'src/a.txt': rows({ 1: 'cy' }) })
  await cy.try('commit_and_land', { changeset, force: true })
  ;(await startInWorktree(dee, 'Sketch the export')).write({ 'draft.txt': 'draft\n' })
  await dee.call('task_end')
  await ada.call('automation_create', { launcher: 'script', cronExpr: '0 3 1 1 *', prompt: 'Tidy up' })
  await bo.call('task_add', { task: 'Document the refunds', launcher: 'script' })
  await bo.call('ask_operator', { text: 'Which currency?', wait_s: 0 })
  await host.operator.request('pause.set', { paused: true })
  await ada.land({ 'src/b.txt': rows({ 1: 'ada' }) })
  await bo.call('send_message', { to: 'ada', text: 'Unread' })
  const run = await encodeRun(await gatherRun(host.operator.request.bind(host.operator)))
  await host.stop()

  fs.rmSync(dir, { recursive: true, force: true })
  fs.mkdirSync(path.join(dir, 'state'), { recursive: true })
  const [from, to] = [path.join(host.info.state_dir, DATABASE_FILE), path.join(dir, 'state', DATABASE_FILE)]
  copyDatabase(from, to)
  copyDatabase(journalFileOf(from), journalFileOf(to))
  fs.copyFileSync(path.join(host.info.state_dir, 'workspace.json'), path.join(dir, 'state/workspace.json'))
  backUp(host.root, path.join(dir, 'shop.swarmdeck-backup'))
  fs.writeFileSync(path.join(dir, 'shop.swarmdeck-run'), Buffer.from(await run.arrayBuffer()))
  host.repo.git('bundle', 'create', '--quiet', path.join(dir, 'shop.bundle'), '--all')
  fs.writeFileSync(path.join(dir, 'about.json'), `${JSON.stringify({ at: Date.now(), token: ada.token }, null, 2)}\n`)
}
