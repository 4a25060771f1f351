import type { z } from 'zod'
import { type MethodName, type OperatorApi, operatorApi, operatorTopics, type OutputOf } from '../api'
import type { ClientFrame, HostFrame, OpenLink } from '../api/frames'
import { type Attention, attentionKindSchema } from '../attention'
import { matchesFilter, parseCallFilter } from '../call-filter'
import type { CallDetails } from '../calls'
import type { ChangesetView } from '../changesets'
import { Failure } from '../failure'
import { changesetSentence } from '../sentences'
import { StandingEvents } from './moment'
import type { Run } from './run'
import { Tally } from './tally'

type Input<Name extends MethodName> = z.output<OperatorApi[Name]['input']>
type Answers = { [Name in MethodName]?: (input: Input<Name>) => OutputOf<Name> }

const methods: { [Name in MethodName]: { input: { parse(input: unknown): Input<Name> } } } = operatorApi

function isMethod(name: string): name is MethodName {
  return Object.hasOwn(methods, name)
}

function held<Item>(item: Item | undefined): Item {
  if (item === undefined) throw new Failure('not_in_run', 'The exported run does not hold this.')
  return item
}

function entry<Item>(byId: Record<string, Item>, id: string): Item | undefined {
  return Object.hasOwn(byId, id) ? byId[id] : undefined
}

function callIn(run: Run, id: string): CallDetails {
  return entry(run.call_details, id) ?? { ...held(run.calls.find((call) => call.id === id)), lines: [], frames: [] }
}

/** All that a run from before there were tasks can tell of what needed the operator. */
function setbackOf(view: ChangesetView): Attention[] {
  const { changeset, status, waiting_for, message, updated_at: at } = view
  const state = status === 'failed' ? 'land_failed' : status === 'waiting' ? waiting_for : status
  const kind = attentionKindSchema.safeParse(state).data
  const title = message.split('\n', 1)[0] ?? ''
  return kind ? [{ key: changeset, kind, text: changesetSentence(view), title, at, changeset }] : []
}

function answersOf(run: Run): Answers {
  const { events, sessions, changesets, calls, tasks = [], task_stories = {} } = run
  const tally = new Tally()
  for (const event of events) tally.add(event)
  const distinct = (values: string[]): string[] => [...new Set(values)].sort()
  const changed = (id: string): boolean => sessions.some(({ session, changed }) => session === id && changed.length > 0)
  const standingAt = (seq: number): Run['events'] => {
    const fold = new StandingEvents()
    for (const event of events) if (event.seq <= seq) fold.add(event)
    return fold.list()
  }
  const relay = { command: '', args: [], env: {} }
  return {
    'host.info': () => ({
      version: run.exported_by,
      root: run.workspace,
      state_dir: '',
      mcp_url: '',
      pid: 0,
      started_at: events[0]?.at ?? run.exported_at,
      relay,
    }),
    'events.list': ({ after, limit }) => ({
      events: events.filter(({ seq }) => seq > after).slice(0, limit),
      latest: events.at(-1)?.seq ?? 0,
    }),
    'events.standing': ({ seq }) => standingAt(seq),
    'pause.get': () => ({ paused: events.findLast(({ kind }) => kind.startsWith('pause.'))?.kind === 'pause.began' }),
    'attention.list': () => run.needs_you ?? changesets.flatMap(setbackOf),
    'tasks.list': ({ statuses, limit }) =>
      tasks.filter(({ status }) => statuses?.includes(status) ?? true).slice(0, limit),
    'tasks.show': ({ task }) => held(entry(task_stories, task)),
    'tasks.diff': ({ task }) => held(entry(run.diffs, task)),
    'agents.list': () => run.agents,
    'sessions.list': ({ agent, limit }) =>
      sessions.filter((each) => (agent ?? each.agent) === each.agent).slice(0, limit),
    'sessions.get': ({ session }) => held(sessions.find((each) => each.session === session)),
    'sessions.told': ({ session }) => held(entry(run.told, session)),
    'sessions.diff': ({ session }) =>
      changed(session) ? held(entry(run.diffs, session)) : { diff: '', truncated: false },
    'commits.diff': ({ commit }) => held(entry(run.diffs, commit)),
    'changesets.list': ({ statuses, agent, limit }) =>
      changesets
        .filter((each) => (agent ?? each.agent) === each.agent && (statuses?.includes(each.status) ?? true))
        .slice(0, limit),
    'changesets.get': ({ changeset }) => held(changesets.find((each) => each.changeset === changeset)),
    'changesets.diff': ({ changeset }) => held(entry(run.diffs, changeset)),
    'changesets.merged': ({ changeset, path }) => held(entry(run.merged, `${changeset} ${path}`)),
    'changesets.counts': (span) => tally.counts(span),
    'overlaps.hot': () => tally.hotFiles(),
    'overlaps.meeting': () => [],
    'overlaps.list': ({ near }) => ({
      pairs: run.overlaps.filter(({ level }) => near || level !== 'near'),
      truncated: false,
    }),
    'calls.get': ({ id }) => callIn(run, id),
    'calls.list': ({ filter, before = Infinity, limit }) => {
      const terms = parseCallFilter(filter)
      const matching = calls.filter((call) => matchesFilter(call, terms))
      return {
        calls: matching.filter(({ seq }) => seq < before).slice(0, limit),
        matching: matching.length,
        total: calls.length,
      }
    },
    'calls.facets': () => ({
      agent: distinct(calls.map(({ agent }) => agent)),
      tool: distinct(calls.map(({ tool }) => tool)),
      project: distinct(calls.flatMap(({ projects }) => projects)),
    }),
    'calls.counts': ({ since, bucket_ms }) => {
      const buckets = new Map<number, { at: number; calls: number; errors: number }>()
      for (const { started_at, status } of calls.filter((call) => call.started_at >= since).reverse()) {
        const at = started_at - (started_at % bucket_ms)
        const { calls: count = 0, errors = 0 } = buckets.get(at) ?? {}
        buckets.set(at, { at, calls: count + 1, errors: errors + Number(status === 'error') })
      }
      return [...buckets.values()]
    },
  }
}

function answer<Name extends MethodName>(answers: Answers, method: Name, input: unknown): OutputOf<Name> {
  const respond: ((input: Input<Name>) => OutputOf<Name>) | undefined = answers[method]
  return held(respond)(methods[method].input.parse(input))
}

/** Stands in for a host, and answers from a run. It has no commands, and nothing in it ever changes. */
export function linkToRun(run: Run): OpenLink {
  const answers = answersOf(run)
  const reply = (frame: ClientFrame): HostFrame | undefined => {
    const { id } = frame
    try {
      if (frame.type === 'request') {
        return {
          type: 'response',
          id,
          data: answer(answers, held(isMethod(frame.method) ? frame.method : undefined), frame.input),
        }
      }
      if (frame.type === 'subscribe' && frame.topic === 'repos')
        throw new Failure('not_in_run', 'An exported run does not hold the state of the repositories.')
      if (frame.type === 'subscribe' && frame.topic === 'tasks')
        return { type: 'push', id, data: { reset: true, rows: run.tasks?.toReversed() ?? [], more: false } }
      if (frame.type !== 'subscribe' || frame.topic !== 'call') return undefined
      return { type: 'push', id, data: callIn(run, operatorTopics.call.input.parse(frame.input).id) }
    } catch (error) {
      if (error instanceof Failure) return { type: 'failure', id, error: error.info() }
      throw error
    }
  }
  return (listener) => ({
    send(frame) {
      const answered = reply(frame)
      if (answered) queueMicrotask(() => listener.frame(answered))
    },
    close() {},
  })
}
