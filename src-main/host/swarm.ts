import type { NoticeRider } from '../tools/tool'
import type { Core } from './core'
import type { Part } from './part'

export interface SwarmPart extends Part {
  rider: NoticeRider
}

export function wireSwarm(_core: Core): SwarmPart {
  return { rider: () => Promise.resolve({ notices: [], delivered: () => {} }) }
}
