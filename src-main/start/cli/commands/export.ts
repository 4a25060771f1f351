import fs from 'node:fs/promises'
import path from 'node:path'
import type { Command } from 'commander'
import { codeOf, Failure, messageOf } from '@shared/failure'
import { gatherRun } from '@shared/timeline/gather-run'
import { encodeRun, runFileName } from '@shared/timeline/run-file'
import { operatorAction, waitingFor } from '../operate'
import { counted } from '../terminal-text'

async function writeNew(file: string, content: Blob): Promise<void> {
  try {
    await fs.writeFile(file, Buffer.from(await content.arrayBuffer()), { flag: 'wx', mode: 0o600 })
  } catch (error) {
    const why = codeOf(error) === 'EEXIST' ? 'it exists already' : messageOf(error)
    throw new Failure('export_failed', `${file} was not written: ${why}.`, { hint: 'Name another file.', cause: error })
  }
}

export function addExport(program: Command): void {
  program
    .command('export')
    .description('save the run to one file, which the window opens read-only')
    .argument('[file]', 'default: the workspace and the time, in this folder')
    .action(
      operatorAction(async ({ operator }, named: string | undefined) => {
        const run = await waitingFor('the run to be gathered', gatherRun(operator.request.bind(operator)))
        const file = path.resolve(named ?? runFileName(run))
        await writeNew(file, await encodeRun(run))
        const [events, changesets, calls] = [run.events.length, run.changesets.length, run.calls.length]
        return {
          json: { file, events, changesets, calls },
          text: `Saved ${counted(events, 'event')}, ${counted(changesets, 'changeset')} and ${counted(calls, 'call')} to ${file}`,
        }
      }),
    )
}
