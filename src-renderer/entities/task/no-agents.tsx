import { Bot, Plug, Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from '../../ui/button'
import { EmptyState } from '../../ui/states'
import { openPanel } from '../navigation'
import { openAddDialog } from './add/add-dialog'

/** The two ways to begin, for a workspace in which nothing has happened. */
export function NoAgents({ title = 'No agents yet' }: { title?: string }): ReactNode {
  const ways = (
    <>
      <Button acts variant="primary" icon={Plus} onClick={openAddDialog}>
        Add tasks
      </Button>
      <Button acts icon={Plug} onClick={() => openPanel('connect')}>
        Connect an agent
      </Button>
    </>
  )
  return (
    <EmptyState icon={Bot} title={title} action={ways}>
      Give tasks to Claude Code, Codex, Gemini CLI, OpenCode or a command of your own. Or point any MCP client at this
      workspace.
    </EmptyState>
  )
}
