import { DEMO_SPEEDS, type DemoState, type Focus } from '@shared/api/demo'
import {
  ALargeSmall,
  CircleCheck,
  CircleX,
  Hand,
  LoaderCircle,
  type LucideIcon,
  Pause,
  Play,
  RotateCcw,
  StepForward,
} from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { moveToHost } from '../../api/desktop'
import { useHostCommand, useHostTopic } from '../../api/hooks'
import { reveal, showWholeView } from '../../entities/navigation'
import { useAppearance } from '../../ui/appearance'
import type { Tone } from '../../ui/badge'
import { Button, IconButton, Tooltip } from '../../ui/button'
import { type Command, useCommands } from '../../ui/commands'
import './presenter.css'

const NOTES: Partial<Record<DemoState['phase'], { tone: Tone; icon: LucideIcon; lead?: string }>> = {
  holds: { tone: 'ok', icon: CircleCheck, lead: 'Checked:' },
  finished: { tone: 'ok', icon: CircleCheck },
  cue: { tone: 'warn', icon: Hand, lead: 'Your turn:' },
  failed: { tone: 'danger', icon: CircleX, lead: 'The story cannot go on:' },
}

function Note({ phase, note, playing, step }: DemoState): ReactNode {
  const look = NOTES[phase]
  if (!look) {
    const hint = step === 0 ? 'Press Play, or go step by step.' : 'Paused.'
    return (
      <p className="demo-note faint">{phase === 'working' ? <LoaderCircle className="spin" /> : !playing && hint}</p>
    )
  }
  return (
    <p className="demo-note" data-tone={look.tone}>
      <look.icon />
      <span>
        <strong>{look.lead}</strong> {note}
      </span>
    </p>
  )
}

function Controls({ playing, speed, by_hand, phase }: DemoState): ReactNode {
  const set = useHostCommand('demo.set').mutate
  const step = useHostCommand('demo.step').mutate
  const restart = useHostCommand('demo.restart')
  const largeType = useAppearance((state) => state.largeType)
  const goesOn = phase !== 'finished' && phase !== 'failed'
  const moves: (Command & { icon: LucideIcon })[] = [
    {
      title: playing && goesOn ? 'Pause the demo' : 'Play the demo',
      icon: playing && goesOn ? Pause : Play,
      keys: 'shift+space',
      enabled: goesOn,
      run: () => set({ playing: !playing }),
    },
    { title: 'Next step', icon: StepForward, keys: 'shift+arrowright', enabled: goesOn, run: () => step({}) },
    {
      title: 'Restart the demo',
      icon: RotateCcw,
      enabled: !restart.isPending,
      run: () => restart.mutate({}, { onSuccess: moveToHost }),
    },
  ]
  useCommands(
    'Demo',
    moves.map((move) => ({ ...move, acts: true })),
  )
  const faster = DEMO_SPEEDS.find((one) => one > speed) ?? DEMO_SPEEDS[0]
  return (
    <div className="demo-controls">
      {moves.map(({ title, icon, keys, enabled, run }, index) => (
        <IconButton key={index} acts icon={icon} label={title} keys={keys} disabled={!enabled} onClick={run} />
      ))}
      <Tooltip text={`Change the speed to ${faster}×`}>
        <Button
          acts
          variant="ghost"
          className="demo-speed"
          aria-label={`Speed: ${speed}×`}
          onClick={() => set({ speed: faster })}
        >
          {speed}×
        </Button>
      </Tooltip>
      <IconButton
        acts
        icon={Hand}
        label="Wait for me to press Force land"
        aria-pressed={by_hand}
        onClick={() => set({ by_hand: !by_hand })}
      />
      <IconButton
        icon={ALargeSmall}
        label="Large type"
        aria-pressed={largeType}
        onClick={() => useAppearance.setState({ largeType: !largeType })}
      />
    </div>
  )
}

function follow(focus: Focus = { view: 'overview' }): void {
  if ('view' in focus) showWholeView(focus.view)
  else reveal(focus.kind, focus.id)
}

/** Only the host of a demo has this topic, so nothing is drawn for any other. */
export function PresenterBar(): ReactNode {
  const [state, setState] = useState<DemoState>()
  useHostTopic('demo', {}, (next) => {
    // Between two moves of the story, the presenter may look wherever they like.
    if (!state || JSON.stringify(next.focus) !== JSON.stringify(state.focus)) follow(next.focus)
    setState(next)
  })
  if (!state) return null
  return (
    <section className="demo-bar" aria-label="Demo">
      <span className="demo-count faint">
        {state.step}/{state.steps}
      </span>
      <div className="demo-words grow" aria-live="polite">
        <p className="demo-caption">{state.caption}</p>
        <Note {...state} />
      </div>
      <Controls {...state} />
      <div className="demo-progress" style={{ width: `${(100 * state.step) / state.steps}%` }} />
    </section>
  )
}
