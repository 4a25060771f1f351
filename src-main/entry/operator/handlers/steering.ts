import type { Permissions } from '../../../supervision/steering/permissions'
import type { Steering } from '../../../supervision/steering/steering'
import type { UsageBook } from '../../../supervision/steering/usage-book'
import type { Handlers } from '../dispatcher'

/** What the operator says to agents' programs, and what those ask and report. */
export function steeringHandlers(steering: Steering, permissions: Permissions, usage: UsageBook): Handlers {
  return {
    'terminals.submit': async ({ launch, text }) => ((await steering.submit(launch, text)) ? { waits: true } : {}),
    'launches.continue': async ({ launch, text }, { cause }) =>
      (await steering.goOn(launch, text, cause)) ? { waits: true } : {},
    'permissions.list': () => permissions.list(),
    'permissions.answer': ({ permission, verdict, message }, { cause }) =>
      permissions.answer(permission, verdict, message, cause),
    'permissions.rules': () => permissions.rules(),
    'permissions.forget': ({ rule }, { cause }) => permissions.forget(rule, cause),
    'usage.list': () => usage.list(),
  }
}
