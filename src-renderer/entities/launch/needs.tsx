import type { LaunchView } from '@shared/launches'
import { MessageSquare, Play, ShieldQuestion, SquareTerminal, Trash2 } from 'lucide-react'
import { askHost } from '../../api/connection'
import type { Action } from '../../ui/actions'
import { Confirm, openDialog } from '../../ui/dialog'
import { toast, toastError } from '../../ui/toast'
import { reveal, showView } from '../navigation'
import { isInteractive } from './launch-state'
import { PromptDialog, reportWait } from './prompt-dialog'

// A program takes a moment to begin its turn, and its need shows until then.
const TURN_BEGINS_MS = 5000
/** The launches that have just been told to go on. A second click would send a second prompt. */
const continuing = new Set<string>()

async function continueLaunch(launch: LaunchView): Promise<void> {
  const id = launch.launch
  if (continuing.has(id)) return
  continuing.add(id)
  try {
    const answer = await askHost('launches.continue', { launch: id })
    if (!answer.waits) toast(`${launch.agent} was told to go on`)
    reportWait(launch, answer)
    setTimeout(() => continuing.delete(id), TURN_BEGINS_MS)
  } catch (error) {
    continuing.delete(id)
    throw error
  }
}

async function showRequest({ launch }: LaunchView): Promise<void> {
  const request = (await askHost('permissions.list', {})).find((each) => each.launch === launch)
  if (request) reveal('permission', request.permission)
  else showView('overview')
}

function askToDismiss({ launch, agent }: LaunchView): void {
  openDialog(
    <Confirm
      title={`Dismiss ${agent}?`}
      description="Its conversation cannot be resumed afterwards. Edits that have not landed are saved, and can be restored from the session."
      action="Dismiss"
      onConfirm={() => askHost('launches.dismiss', { launches: [launch] })}
    />,
  )
}

export function dismissAction(launch: LaunchView): Action {
  const dismiss = (): void => void askHost('launches.dismiss', { launches: [launch.launch] }).catch(toastError)
  const run = launch.resumable ? (): void => askToDismiss(launch) : dismiss
  return { title: 'Dismiss', icon: Trash2, acts: true, run }
}

/** What lets an agent that stands still go on. */
export function goOnActions(launch: LaunchView): Action[] {
  const { need, state, resumable } = launch
  const goOn = { icon: Play, acts: true, run: () => void continueLaunch(launch).catch(toastError) }
  if (state === 'exited') return resumable ? [{ ...goOn, title: 'Resume' }] : []
  if (need === undefined) return []
  if (need === 'question')
    return [{ title: 'Answer', icon: SquareTerminal, run: () => reveal('terminal', launch.launch) }]
  if (need === 'permission')
    return [{ title: 'See the request', icon: ShieldQuestion, run: () => void showRequest(launch).catch(toastError) }]
  const prompt = (): void => openDialog(<PromptDialog launch={launch} />)
  return [
    { ...goOn, title: 'Continue' },
    ...(isInteractive(launch) ? [{ title: 'Prompt…', icon: MessageSquare, acts: true, run: prompt }] : []),
  ]
}
