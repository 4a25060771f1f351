import type { Questions } from '../steering/questions'
import type { Answering } from './answering'
import type { AttentionList } from './attention-list'
import type { Budgets } from './budgets'
import type { Digests } from './digest'

/** The parts of attention/ that the ways in are handed. */
export interface AttentionParts {
  list: AttentionList
  digests: Digests
  questions: Questions
  answering: Answering
  budgets: Budgets
}
