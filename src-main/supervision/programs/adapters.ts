import type { Adapter } from './adapter'
import { claude } from './claude/claude'
import { codex } from './codex/codex'
import { gemini } from './gemini/gemini'
import { opencode } from './opencode/opencode'

export const ADAPTERS: readonly Adapter[] = [claude, codex, gemini, opencode]
