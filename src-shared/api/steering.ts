import { z } from 'zod'
import { promptSchema } from '../launches'
import { permissionSchema, permissionVerdictSchema, usageSchema } from '../steering'
import { command, nothing, query } from './method'

export const steeringApi = {
  /**
   * Lets an agent go on, with `text` as the operator's words: it wakes a program that stands still, and resumes one that
   * is `resumable`. The launch keeps its id. While a dialog is open the text `waits`.
   */
  'launches.continue': command(
    z.object({ launch: z.string(), text: promptSchema.optional() }),
    z.object({ waits: z.boolean().optional() }),
  ),
  /** The requests that wait for an answer, oldest first. */
  'permissions.list': query(nothing, z.array(permissionSchema), ['permission']),
  /** `message` tells the model why it was denied. Fails with `permission_closed` if it was answered meanwhile. */
  'permissions.answer': command(
    z.object({ permission: z.string(), verdict: permissionVerdictSchema, message: promptSchema.optional() }),
    nothing,
  ),
  /** What has been allowed for the workspace. */
  'permissions.rules': query(nothing, z.array(z.string()), ['permission']),
  'permissions.forget': command(z.object({ rule: z.string() }), nothing),
  /** Only agents whose programs have reported any. `usd` sums what was reported, and may cover only some of them. */
  'usage.list': query(
    nothing,
    z.object({ total: usageSchema, agents: z.array(z.object({ agent: z.string(), usage: usageSchema })) }),
    ['usage'],
  ),
}
