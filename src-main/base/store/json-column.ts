import { z } from 'zod'

/** A text column that holds JSON of the given shape. */
export function jsonColumn<T>(schema: z.ZodType<T>): z.ZodType<T> {
  return z.string().transform((text) => schema.parse(JSON.parse(text)))
}

/** A row whose `data` column holds the whole record as JSON. */
export function dataRow<T>(schema: z.ZodType<T>): z.ZodType<T> {
  return z.object({ data: jsonColumn(schema) }).transform((row) => row.data)
}

/** A column that may be NULL, read as `undefined`. */
export function nullColumn<T>(schema: z.ZodType<T>): z.ZodType<T | undefined> {
  return schema.nullable().transform((value) => value ?? undefined)
}
