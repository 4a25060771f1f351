/** A value as JSON, except that each line of a text, such as a command's output, is a line of its own. */
export function comparable(value: unknown): string {
  return JSON.stringify(value ?? {}, null, 2).replace(/^( *)(.*)$/gm, (_, indent: string, rest: string) => {
    return indent + rest.replace(/\\./g, (escape) => (escape === '\\n' ? `\n${indent}  ` : escape))
  })
}
