import { agentsView } from '../agents/view'
import { automationsView } from '../automations/view'
import { callsView } from '../calls/view'
import { changesetsView } from '../changesets/view'
import { notesView } from '../notes/view'
import { overlapsView } from '../overlaps/view'
import { overviewView } from '../overview/view'
import { queueView } from '../queue/view'
import { timelineView } from '../timeline/view'
import { repositoriesView } from '../repositories/view'
import { terminalsView } from '../terminals/view'
import type { View } from './view'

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
