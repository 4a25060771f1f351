import type { Core } from './core'
import type { Part } from './part'

export function wireRepos(_core: Core): Part {
  return {}
}
