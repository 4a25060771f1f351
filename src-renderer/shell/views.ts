import { callsView } from '../calls/view'
import { repositoriesView } from '../repositories/view'
import type { View } from './view'

/** In the sidebar's order. The window opens on the first. */
export const VIEWS: readonly View[] = [
  // One to a line.
  callsView,
  repositoriesView,
]
