import {
  Activity,
  Blend,
  BookOpen,
  Bot,
  CalendarClock,
  ChartNoAxesGantt,
  FolderGit2,
  GitPullRequestArrow,
  LayoutDashboard,
  ListOrdered,
  ListTodo,
  type LucideIcon,
  SquareTerminal,
  Waypoints,
} from 'lucide-react'
import type { ComponentType } from 'react'
import { showView, showWholeView } from '../entities/navigation'
import { Agents } from '../views/agents/view'
import { Automations } from '../views/automations/view'
import { Calls } from '../views/calls/view'
import { Queue } from '../views/changesets/queue'
import { ChangesetCommands, Changesets, OpenCount } from '../views/changesets/view'
import { Notes } from '../views/notes/view'
import { Overlaps } from '../views/overlaps/view'
import { AttentionCount, Overview, PermissionCommands } from '../views/overview/view'
import { Repositories } from '../views/repositories/view'
import { TaskCommands, Tasks } from '../views/tasks/view'
import { RunCommands, Timeline } from '../views/timeline/view'

export interface View {
  id: string
  title: string
  icon: LucideIcon
  /** Pressed after G to go there. */
  key: string
  Component: ComponentType
  /** It is rarely needed, so the sidebar lists it under More. */
  rare?: boolean
  /** It is reached from the toolbar of this other view, and has no entry in the sidebar. */
  within?: string
  /** A selected item would hide its list, so it opens with nothing selected. */
  opensWhole?: boolean
  /** Beside its title in the sidebar, such as a count of what needs the operator. */
  Badge?: ComponentType
  /** Always mounted: for commands that work from every view. */
  Resident?: ComponentType
}

/** In the sidebar's order. The window opens on the first. */
export const VIEWS: readonly View[] = [
  {
    id: 'overview',
    title: 'Overview',
    icon: LayoutDashboard,
    key: 'o',
    Component: Overview,
    Badge: AttentionCount,
    Resident: PermissionCommands,
  },
  { id: 'tasks', title: 'Tasks', icon: ListTodo, key: 'w', Component: Tasks, Resident: TaskCommands, opensWhole: true },
  {
    id: 'order',
    title: 'Order of tasks',
    icon: Waypoints,
    key: 'd',
    Component: Tasks,
    within: 'tasks',
    opensWhole: true,
  },
  {
    id: 'terminals',
    title: 'Terminals',
    icon: SquareTerminal,
    key: 'e',
    Component: Tasks,
    within: 'tasks',
    opensWhole: true,
  },
  { id: 'calls', title: 'Calls', icon: Activity, key: 'c', Component: Calls },
  {
    id: 'changesets',
    title: 'Changesets',
    icon: GitPullRequestArrow,
    key: 's',
    Component: Changesets,
    Badge: OpenCount,
    Resident: ChangesetCommands,
  },
  { id: 'queue', title: 'Queue and checks', icon: ListOrdered, key: 'q', Component: Queue, within: 'changesets' },
  { id: 'overlaps', title: 'Overlaps', icon: Blend, key: 'v', Component: Overlaps },
  { id: 'repositories', title: 'Repositories', icon: FolderGit2, key: 'r', Component: Repositories },
  { id: 'agents', title: 'Agents', icon: Bot, key: 'a', Component: Agents, rare: true },
  {
    id: 'timeline',
    title: 'Timeline',
    icon: ChartNoAxesGantt,
    key: 't',
    Component: Timeline,
    Resident: RunCommands,
    rare: true,
  },
  { id: 'knowledge', title: 'Notes', icon: BookOpen, key: 'n', Component: Notes, rare: true },
  { id: 'automations', title: 'Automations', icon: CalendarClock, key: 'u', Component: Automations, rare: true },
]

export function goTo({ id, opensWhole }: View): void {
  if (opensWhole) showWholeView(id)
  else showView(id)
}
