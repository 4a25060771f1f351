import type { JsonObject, Toolset, ToolView } from '@shared/calls'
import type { Agent } from '../../base/agents/agents'
import { inputSchemaOf } from './input-schema'
import type { Tool } from './tool'

/** Who asks, and the toolsets that its URL chose. */
export interface Audience {
  agent: Agent
  chosen?: readonly Toolset[]
  /** Shortens the list of tools alone: the others can still be called. */
  listed?: readonly Toolset[]
}

export function hasToolset({ agent, chosen }: Audience, toolset: Toolset): boolean {
  return (agent.toolsets?.includes(toolset) ?? true) && (chosen?.includes(toolset) ?? true)
}

/** The tools and methods of a host, and who may use which. */
export class Registry {
  readonly #tools = new Map<string, Tool>()
  readonly #methods: Map<string, Tool>
  readonly #everywhere: Tool

  /** `everywhere` is offered whatever the toolsets, because any call may need it. */
  constructor(tools: readonly Tool[], methods: Readonly<Record<string, Tool>>, everywhere: Tool) {
    for (const tool of [...tools, everywhere]) {
      if (this.#tools.has(tool.name)) throw new Error(`There are two tools called ${tool.name}.`)
      this.#tools.set(tool.name, tool)
    }
    this.#methods = new Map(Object.entries(methods))
    this.#everywhere = everywhere
  }

  /** As `tools/list` gives them. */
  listFor(audience: Audience): JsonObject[] {
    return [...this.#tools.values()]
      .filter((tool) => this.#offers(tool, audience) && this.#offers(tool, { ...audience, chosen: audience.listed }))
      .map((tool) => ({
        name: tool.name,
        description: tool.description,
        inputSchema: inputSchemaOf(tool),
        annotations: { readOnlyHint: tool.effect === 'reads', destructiveHint: tool.effect === 'destroys' },
      }))
  }

  toolFor(audience: Audience, name: string): Tool | undefined {
    const tool = this.#tools.get(name)
    return tool && this.#offers(tool, audience) ? tool : undefined
  }

  /** A URL's toolsets only shorten the list that a model reads, so they hide no method. */
  methodFor({ agent }: Audience, method: string): Tool | undefined {
    const tool = this.#methods.get(method)
    return tool && this.#offers(tool, { agent }) ? tool : undefined
  }

  /** The tool behind a call in the journal, if its agent may still use it. */
  journalled(agent: Agent, name: string): Tool | undefined {
    return this.#all().find((tool) => tool.name === name && this.#offers(tool, { agent }))
  }

  /** For the operator, who may use any. */
  named(name: string): Tool | undefined {
    return this.#tools.get(name)
  }

  views(): ToolView[] {
    return this.#all().map((tool) => {
      const { name, description, toolset, effect } = tool
      return { name, description, toolset, effect, input_schema: inputSchemaOf(tool) }
    })
  }

  #all(): Tool[] {
    const methodsOnly = [...this.#methods.values()].filter(({ name }) => !this.#tools.has(name))
    return [...this.#tools.values(), ...methodsOnly]
  }

  #offers(tool: Tool, audience: Audience): boolean {
    if (tool === this.#everywhere || tool.unrestricted) return true
    return hasToolset(audience, tool.toolset) && (tool.offeredTo?.(audience.agent.name) ?? true)
  }
}
