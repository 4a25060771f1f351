import { type CallDetails, isJsonObject, isLive, type JsonObject, type ToolView } from '@shared/calls'
import { OPERATOR } from '@shared/events'
import { messageOf } from '@shared/failure'
import { TriangleAlert } from 'lucide-react'
import { type ReactNode, useMemo, useState } from 'react'
import { z } from 'zod'
import { askHost, useConnection } from '../../api/connection'
import { useHostQuery } from '../../api/hooks'
import { useCallsView } from '../../entities/call/call-state'
import { reveal } from '../../entities/navigation'
import { FormDialog } from '../../ui/dialog'
import { DiffView } from '../../ui/diff/view'
import { TextArea } from '../../ui/fields'
import { Section } from '../../ui/layout'
import { patchBetween } from '../../ui/diff/patch'
import { Callout, Loaded } from '../../ui/states'
import { comparable } from './comparable'

const MOST_PROBLEMS = 4

/** Reads edited arguments as the host will: `null` means not given, and all else must fit the tool's schema. */
function readArguments(text: string, schema: z.ZodType): { value: JsonObject } | { problem: string } {
  let value: unknown
  try {
    value = JSON.parse(text, (_, part: unknown) => part ?? undefined)
  } catch (error) {
    return { problem: `This is not JSON: ${messageOf(error)}` }
  }
  if (!isJsonObject(value)) return { problem: 'The arguments must be a JSON object.' }
  const problems = (schema.safeParse(value).error?.issues ?? [])
    .slice(0, MOST_PROBLEMS)
    .map(({ path, message }) => (path.length > 0 ? `${z.core.toDotPath(path)}: ${message}` : message))
  return problems.length > 0 ? { problem: problems.join('\n') } : { value }
}

const asText = (value: unknown): string => JSON.stringify(value ?? {}, null, 2)

/** Gives the new call's id as soon as it has begun: it may run for long, and the operator may want to cancel it. */
function beginReplay(id: string, args: JsonObject): Promise<string> {
  const since = Date.now()
  let unsubscribe: (() => void) | undefined
  return new Promise<string>((resolve, reject) => {
    unsubscribe = useConnection.getState().client?.subscribe('calls', {}, ({ calls }) => {
      const begun = calls.find((call) => call.replay_of === id && call.started_at >= since)
      if (begun) resolve(begun.id)
    })
    askHost('calls.replay', { id, arguments: args, confirmed: true }).then((call) => resolve(call.id), reject)
  }).finally(() => unsubscribe?.())
}

export function ReplayDialog({ call, tool }: { call: CallDetails; tool: ToolView }): ReactNode {
  const [text, setText] = useState(() => asText(call.arguments))
  const schema = useMemo(() => z.fromJSONSchema(tool.input_schema), [tool])
  const read = useMemo(() => readArguments(text, schema), [text, schema])
  const { properties } = tool.input_schema
  const names = isJsonObject(properties) ? Object.keys(properties) : []
  const writes = tool.effect !== 'reads'
  const replay = async (): Promise<void> => {
    if (!('value' in read)) return
    const id = await beginReplay(call.id, read.value)
    useCallsView.setState({ tab: 'difference' })
    reveal('call', id)
  }
  return (
    <FormDialog
      wide
      title={`Replay ${tool.name}`}
      description={
        call.agent === OPERATOR
          ? 'It runs again as you.'
          : `It runs again as ${call.agent}, who is shown nothing of it.`
      }
      action={writes ? 'Replay and write' : 'Replay'}
      danger={tool.effect === 'destroys'}
      disabled={'problem' in read}
      onSubmit={replay}
    >
      <TextArea
        mono
        label="Arguments"
        rows={Math.max(5, Math.min(16, text.split('\n').length + 1))}
        value={text}
        onChange={setText}
        hint={names.length > 0 ? `It takes ${names.join(', ')}.` : 'It takes no arguments.'}
        error={'problem' in read ? read.problem : undefined}
      />
      {writes && (
        <Callout tone="warn" icon={TriangleAlert}>
          This tool can change the repositories or the swarm, and a replay does so for real.
        </Callout>
      )}
    </FormDialog>
  )
}

function Compared({ name, before, after }: { name: string; before: unknown; after: unknown }): ReactNode {
  const [old, now] = [comparable(before), comparable(after)]
  const diff = useMemo(() => patchBetween(name, old, now), [name, old, now])
  return old === now ? <p className="faint">The same as in the first call.</p> : <DiffView diff={diff} />
}

/** A replay against the call that it repeats. */
export function ReplayDifference({ call, original }: { call: CallDetails; original: string }): ReactNode {
  return (
    <Loaded query={useHostQuery('calls.get', { id: original })}>
      {(first) => (
        <>
          <Section title="Arguments">
            <Compared name="arguments" before={first.arguments} after={call.arguments} />
          </Section>
          <Section title="Result">
            {isLive(call.status) ? (
              <p className="faint">The replay has not ended yet. Its output is under Summary.</p>
            ) : (
              <Compared name="result" before={first.result} after={call.result} />
            )}
          </Section>
        </>
      )}
    </Loaded>
  )
}
