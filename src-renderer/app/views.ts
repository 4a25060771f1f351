import { agentsView } from '../views/agents/view'
import { automationsView } from '../views/automations/view'
import { callsView } from '../views/calls/view'
import { changesetsView } from '../views/changesets/view'
import { notesView } from '../views/notes/view'
import { overlapsView } from '../views/overlaps/view'
import { overviewView } from '../views/overview/view'
import { queueView } from '../views/queue/view'
import { repositoriesView } from '../views/repositories/view'
import { terminalsView } from '../views/terminals/view'
import { timelineView } from '../views/timeline/view'
import type { View } from '../views/view'

/** In the sidebar's order. The window opens on the first. */
export const VIEWS: readonly View[] = [
  overviewView,
  callsView,
  changesetsView,
  queueView,
  agentsView,
  terminalsView,
  overlapsView,
  timelineView,
  repositoriesView,
  notesView,
  automationsView,
]
