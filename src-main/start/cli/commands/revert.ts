import type { Command } from 'commander'
import type { RevertPreview, RevertScope } from '@shared/api/gates'
import { Failure } from '@shared/failure'
import { revertObstacle } from '@shared/sentences'
import { changesetOutput } from '../changeset-output'
import { examples } from '../invocation'
import { asOperator, waitingFor } from '../operate'
import { counted, table } from '../terminal-text'

interface Options {
  agent?: string
  session?: string
  reason?: string
  preview?: boolean
  yes?: boolean
}

function scopeOf(changeset: string | undefined, { agent, session }: Options, command: Command): RevertScope {
  const [scope, ...others] = [
    ...(changeset === undefined ? [] : [{ changeset }]),
    ...(agent === undefined ? [] : [{ agent }]),
    ...(session === undefined ? [] : [{ session }]),
  ]
  if (!scope || others.length > 0) command.error('error: name one of a changeset, --agent and --session')
  return scope
}

function previewText({ changesets, more }: RevertPreview): string {
  const rows = changesets.map((entry) => [entry.changeset, entry.title, revertObstacle(entry) ?? 'can be reverted'])
  const list = table(['changeset', 'message', 'revert'], rows, 'Nothing has landed that could be reverted.')
  return more ? `${list}\nOlder ones are left for another revert.` : list
}

function revert(changeset: string | undefined, options: Options, command: Command): Promise<void> {
  const scope = scopeOf(changeset, options, command)
  return asOperator(command, async ({ operator }) => {
    const send = async (changesets: string[]): Promise<ReturnType<typeof changesetOutput>> => {
      const reverting = operator.request('changesets.revert', { changesets, reason: options.reason })
      return changesetOutput(await waitingFor('the revert', reverting), 'reverted')
    }
    if ('changeset' in scope && !options.preview) return send([scope.changeset])

    const preview = await operator.request('reverts.preview', scope)
    const clear = preview.changesets.filter((entry) => !entry.obstacle).map((entry) => entry.changeset)
    if (options.preview || !options.yes) {
      const how = 'changeset' in scope ? 'without --preview' : 'with --yes'
      const next =
        clear.length > 0 ? `\nNothing has changed. To revert ${counted(clear.length, 'changeset')}, run it ${how}.` : ''
      return { json: preview, text: previewText(preview) + next, failed: !options.preview }
    }
    if (clear.length === 0) throw new Failure('cannot_revert', previewText(preview))
    const output = await send(clear)
    const left = preview.changesets.filter((entry) => entry.obstacle)
    const rest =
      left.length > 0 || preview.more ? `\nLeft as they are:\n${previewText({ ...preview, changesets: left })}` : ''
    return { ...output, text: output.text + rest }
  })
}

export function addRevert(program: Command): void {
  const reverting = program
    .command('revert [changeset]')
    .description("undo what has landed with new commits, keeping everyone else's work")
    .option('--agent <name>', 'all that this agent landed')
    .option('--session <id>', 'all that this session landed')
    .option('--reason <text>', 'why, for the commit and the agent')
    .option('--preview', 'only say what would be reverted')
    .option('--yes', 'with --agent or --session: go ahead')
    .action(revert)
  examples(reverting, {
    'swarmdeck revert CHANGESET': 'one changeset',
    'swarmdeck revert --agent bo --preview': 'see what reverting all of bo would do',
  })
}
