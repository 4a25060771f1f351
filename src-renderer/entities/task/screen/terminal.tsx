import type { TaskStory } from '@shared/tasks'
import { SquareTerminal } from 'lucide-react'
import { type ReactNode, useRef, useState } from 'react'
import { useCommands } from '../../../ui/commands'
import { visible } from '../../../ui/format'
import { Scroll } from '../../../ui/layout'
import { useLaunches } from '../../launch/launch-state'
import { TerminalPane } from '../../terminal/terminal-pane'

/**
 * The terminal of the task's latest agent. It never takes the keyboard by itself, and while it has the keyboard it stays,
 * even if another agent takes the task up.
 */
export function TaskTerminal({ story }: { story: TaskStory }): ReactNode {
  const [typedIn, setTypedIn] = useState<string>()
  const frame = useRef<HTMLDivElement>(null)
  const listed = useLaunches({ fresh: true }).data?.launches
  const told = story.launches.find(({ launch }) => launch === typedIn) ?? story.launches.at(-1)
  const launch = told && (listed?.find((each) => each.launch === told.launch) ?? told)
  const enter = (): void => frame.current?.querySelector('textarea')?.focus()
  useCommands('Task', [
    {
      title: 'Type in its terminal',
      icon: SquareTerminal,
      keys: 't',
      enabled: launch?.has_screen === true,
      run: enter,
    },
  ])
  if (!launch) {
    return (
      <Scroll label="The task’s text">
        <p className="prose">{visible(story.text)}</p>
        <p className="faint">
          {story.session === undefined ? 'No agent has started on it.' : 'It has no terminal now.'}
        </p>
      </Scroll>
    )
  }
  return (
    <div
      ref={frame}
      className="fill"
      onFocus={({ target }) => setTypedIn(target.matches('textarea') ? launch.launch : undefined)}
      onBlur={() => setTypedIn(undefined)}
    >
      <TerminalPane key={launch.launch} launch={launch} said={story.why} />
    </div>
  )
}
