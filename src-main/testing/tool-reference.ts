import { TOOLSETS, type ToolView } from '@shared/calls'
import { type JsonSchema, schemaBelow } from '../entry/tools/input-schema'

const INTRO = `# Tools

\`npm run docs\` writes this page from the tools' definitions. An argument is a string unless another type is given, and
is optional if it has \`?\`. [The endpoint](endpoint.md) describes what all results share.`

interface Argument {
  name: string
  isRequired: boolean
  /** Its type and meaning, if there is anything to say. */
  details: string
}

function prose(text = '') {
  return text.replace(/[\\*<]/g, '\\$&').replaceAll('\n', ' ')
}

function typeOf(schema: JsonSchema | undefined): string {
  if (schema?.enum) return schema.enum.map((value) => `\`${String(value)}\``).join(', ')
  return schema?.type === 'array' ? `${typeOf(schemaBelow(schema, 0))}[]` : String(schema?.type)
}

function argumentsOf(schema: JsonSchema | undefined, prefix = ''): Argument[] {
  return Object.keys(schema?.properties ?? {}).flatMap((name) => {
    const own = schemaBelow(schema, name)
    const isRequired = schema?.required?.includes(name) ?? false
    const type = typeOf(own) === 'string' ? '' : ` (${typeOf(own)})`
    const meaning = own?.description ? `: ${prose(own.description)}` : ''
    return [
      { name: prefix + name, isRequired, details: type + meaning },
      ...argumentsOf(own, `${prefix}${name}.`),
      ...argumentsOf(schemaBelow(own, 0), `${prefix}${name}[].`),
    ]
  })
}

const label = ({ name, isRequired }: Argument) => `\`${name}${isRequired ? '' : '?'}\``

/** The arguments that several tools take, and that mean the same in every tool that has them. */
function sharedBy(tools: readonly ToolView[]): Argument[] {
  const all = tools.flatMap((tool) => argumentsOf(tool.input_schema))
  return all.filter((one) => {
    const namesakes = all.filter(({ name }) => name === one.name)
    const isAlike = namesakes.every(({ details }) => details === one.details)
    return namesakes[0] === one && namesakes.length > 1 && isAlike && one.details !== ''
  })
}

function toolSection({ name, description, effect, input_schema: schema }: ToolView, shared: readonly Argument[]) {
  const all = argumentsOf(schema)
  const described = all.filter((one) => one.details !== '' && !shared.some((other) => other.name === one.name))
  const named = all.filter((one) => !described.includes(one)).map(label)
  const lines = described.map((one) => `- ${label(one)}${one.details}`)
  if (named.length > 0) lines.push(`- ${named.join(', ')}`)
  return [`### ${name} (${effect})`, prose(description), lines.join('\n')]
}

function toolsetSection(toolset: string, tools: readonly ToolView[]) {
  const shared = sharedBy(tools)
  const lines = shared.map(({ name, details }) => `- \`${name}\`${details}`)
  const common =
    lines.length > 0 ? ['These arguments mean the same in each of its tools that takes them:', lines.join('\n')] : []
  return [`## Toolset \`${toolset}\``, ...common, ...tools.flatMap((tool) => toolSection(tool, shared))]
}

/** The text of docs/tools.md. */
export function toolReference(tools: readonly ToolView[]) {
  const sections = TOOLSETS.flatMap((toolset) => {
    const own = tools.filter((tool) => tool.toolset === toolset)
    return own.length > 0 ? toolsetSection(toolset, own) : []
  })
  return `${[INTRO, ...sections].filter(Boolean).join('\n\n')}\n`
}
