import { z } from 'zod'
import type { Tool } from './tool'

export type JsonSchema = z.core.JSONSchema.JSONSchema

const schemas = new WeakMap<Tool, JsonSchema>()

/** The schema of a tool's arguments, as agents are given it. */
export function inputSchemaOf(tool: Tool): JsonSchema {
  let schema = schemas.get(tool)
  if (!schema) {
    schema = z.toJSONSchema(tool.input, { io: 'input', override: ({ jsonSchema }) => dropNoise(jsonSchema) })
    delete schema.$schema
    schemas.set(tool, schema)
  }
  return schema
}

/** Leaves out what tells a model nothing, and what some clients refuse. */
function dropNoise(schema: JsonSchema): void {
  if (schema.maximum === Number.MAX_SAFE_INTEGER) delete schema.maximum
  if (schema.minimum === Number.MIN_SAFE_INTEGER) delete schema.minimum
  delete schema.propertyNames
  // A model reads every schema with each request, and seldom comes near these bounds. An error names the one it passed.
  for (const bound of ['minLength', 'maxLength', 'minItems', 'maxItems']) delete schema[bound]
}

/** The schema of one property or item. Missing when `schema` declares none. */
export function schemaBelow(schema: JsonSchema | undefined, key: PropertyKey): JsonSchema | undefined {
  const { items, properties = {}, additionalProperties } = schema ?? {}
  const declared = typeof key === 'string' && Object.hasOwn(properties, key) ? properties[key] : additionalProperties
  const below = typeof key === 'number' ? items : declared
  return typeof below === 'object' && !Array.isArray(below) ? below : undefined
}
