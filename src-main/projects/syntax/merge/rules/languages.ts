import type { Language } from '../../languages'
import { json, markdown, yaml } from './documents'
import { go } from './go'
import { java } from './java'
import { python } from './python'
import type { Rules } from './rules'
import { rust } from './rust'
import { script } from './script'

export const RULES: Record<Language, Rules> = {
  typescript: script,
  tsx: script,
  javascript: script,
  python,
  go,
  rust,
  java,
  json,
  yaml,
  markdown,
}
