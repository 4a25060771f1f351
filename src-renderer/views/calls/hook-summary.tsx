import type { CallDetails, CallRow } from '@shared/calls'
import { permissionSchema } from '@shared/steering'
import type { ReactNode } from 'react'
import { z } from 'zod'
import { ToolInput } from '../../entities/call/tool-input'
import { CodeBlock } from '../../ui/code'
import { visible } from '../../ui/format'
import { Section } from '../../ui/layout'

const useSchema = permissionSchema.pick({ command: true, paths: true, diff: true }).extend({ name: z.string() })
const resultSchema = z.object({ answer: z.object({ text: z.string() }) })

/** Whether a row comes from an agent program's hook, and is no call of a tool of ours. */
export function isHookRow({ tool }: CallRow): boolean {
  return tool === 'hook' || tool.startsWith('own_')
}

/** What an agent did with a tool of its own, and what the host said to the model. */
export function HookSummary({ call }: { call: CallDetails }): ReactNode {
  const use = useSchema.safeParse(call.arguments).data
  const told = resultSchema.safeParse(call.result).data?.answer.text
  return (
    <>
      {told !== undefined && (
        <Section title="What the model was told">
          <CodeBlock text={told} />
        </Section>
      )}
      {use && (
        <Section title={`Its own tool, ${visible(use.name)}`}>
          <ToolInput {...use} />
        </Section>
      )}
    </>
  )
}
