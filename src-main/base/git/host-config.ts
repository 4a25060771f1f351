// Results are the same whatever users configure.
const PLAIN = ['color.ui=false', 'core.quotePath=false', 'log.showSignature=false']

/** The events that the host's own commands can cause. A hook that git's config names ignores `core.hooksPath`. */
const HOOK_EVENTS = ['reference-transaction', 'post-index-change', 'post-checkout', 'pre-push']
const NO_HOOKS = [
  'core.hooksPath=/dev/null',
  ...HOOK_EVENTS.map((event) => `hook.${event}.enabled=false`),
  'core.fsmonitor=false',
  'gc.auto=0',
]

// With reftable all refs share one lock, which a land holds while it updates the checkout. Git would wait 0.1 s.
const PATIENCE = 'reftable.lockTimeout=5000'

const BY_SYSTEM: Partial<Record<NodeJS.Platform, string[]>> = {
  // By default a sync there leaves the data in the drive's cache, where a power cut loses it.
  darwin: ['core.fsyncMethod=fsync'],
  // A worktree lies deeper than its checkout, and git would stop at 260 characters.
  win32: ['core.longpaths=true'],
}

/** The `key=value` settings of every git that the host runs on its own behalf. */
export function hostConfig(system: NodeJS.Platform): string[] {
  return [...PLAIN, ...NO_HOOKS, PATIENCE, ...(BY_SYSTEM[system] ?? [])]
}
