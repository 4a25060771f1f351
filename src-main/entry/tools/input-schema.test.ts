import { expect, test } from 'vitest'
import { testHost } from '../../testing/host'

function expectFlat(schema, where: string) {
  expect(schema?.type, where).toBeTypeOf('string')
  expect(
    Object.keys(schema).filter((key) => /^(\$|(any|one|all)Of$)/.test(key)),
    where,
  ).toEqual([])
  if (schema.type === 'array') expectFlat(schema.items, `${where}[]`)
  if (schema.type === 'object') expect(schema.additionalProperties, where).toBe(false)
  for (const [name, property] of Object.entries(schema.properties ?? {})) expectFlat(property, `${where}.${name}`)
}

test("every tool's schema is flat and strict, and its description short", async () => {
  const tools = await (await testHost()).operator.request('tools.list', {})
  expect(tools.length).toBeGreaterThan(1)
  for (const { name, description, input_schema } of tools) {
    expectFlat(input_schema, name)
    expect(description, name).toMatch(/^[^]{1,1024}$/)
  }
})
