import { z } from 'zod'
import { amount, flag, settingsSchema } from './settings-file'

/**
 * The JSON Schema of `swarmdeck.yaml`, for editors. Swarmdeck reads every value as text, but an editor takes `600` for a
 * number and `true` for a boolean, so the types are given as an editor sees them.
 */
export function settingsJsonSchema(): object {
  const schema = z.toJSONSchema(settingsSchema, {
    target: 'draft-7',
    io: 'input',
    override({ zodSchema, jsonSchema }) {
      const becomes = (type: string[], more = {}): void => void Object.assign(jsonSchema, { type, ...more })
      const isList = zodSchema instanceof z.ZodPipe && zodSchema.in instanceof z.ZodTransform
      if (zodSchema === flag) becomes(['boolean', 'string'], { enum: [true, false, 'yes', 'no', 'on', 'off'] })
      else if (zodSchema === amount) becomes(['number', 'string'], { minimum: 0 })
      else if (isList) becomes(['array', 'string'])
      else if (jsonSchema.type === 'string' && !jsonSchema.enum) becomes(['string', 'number', 'boolean'])
    },
  })
  return { title: 'swarmdeck.yaml', ...schema }
}
