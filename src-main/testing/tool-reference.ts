import { TOOLSETS, type ToolView } from '@shared/calls'
import { type JsonSchema, schemaBelow } from '../entry/tools/input-schema'

const INTRO = `# Tools

Generated from the tool definitions by \`npm run docs\`. An argument with \`?\` is optional. [endpoint.md](endpoint.md)
describes what all results share, and [workspaces.md](workspaces.md#coming-from-meta-mcp) how the \`repos\` tools answer
and how that differs from meta-mcp.`

function prose(text = '') {
  return text.replace(/[\\|*<]/g, '\\$&').replaceAll('\n', ' ')
}

function typeOf(schema: JsonSchema | undefined): string {
  if (schema?.enum) return schema.enum.map((value) => `\`${String(value)}\``).join(', ')
  return schema?.type === 'array' ? `list of ${typeOf(schemaBelow(schema, 0))}` : String(schema?.type)
}

function argumentRows(schema: JsonSchema | undefined, prefix = ''): string[] {
  return Object.keys(schema?.properties ?? {}).flatMap((name) => {
    const own = schemaBelow(schema, name)
    const optional = schema?.required?.includes(name) ? '' : '?'
    return [
      `| \`${prefix}${name}${optional}\` | ${typeOf(own)} | ${prose(own?.description)} |`,
      ...argumentRows(own, `${prefix}${name}.`),
      ...argumentRows(schemaBelow(own, 0), `${prefix}${name}[].`),
    ]
  })
}

function section({ name, description, effect, input_schema: schema }: ToolView) {
  const rows = argumentRows(schema)
  const table = ['| Argument | Type | Meaning |', '| --- | --- | --- |', ...rows].join('\n')
  return [`### ${name}`, prose(description), `Effect: ${effect}.`, rows.length > 0 ? table : 'It takes no arguments.']
}

/** The text of docs/tools.md. */
export function toolReference(tools: readonly ToolView[]) {
  const toolsets = TOOLSETS.flatMap((toolset) => {
    const own = tools.filter((tool) => tool.toolset === toolset)
    const index = own.map(({ name }) => `[${name}](#${name.replaceAll('/', '').toLowerCase()})`).join(', ')
    return own.length > 0 ? [`## Toolset \`${toolset}\``, index, ...own.flatMap(section)] : []
  })
  return `${[INTRO, ...toolsets].join('\n\n')}\n`
}
