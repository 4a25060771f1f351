import type { CheckResult } from '@shared/changesets'
import { CheckCancelled } from '../../../projects/checks/checks'
import type { Layout } from '../../../projects/checks/layout'
import { sift } from '../../../projects/checks/sift'
import { writeCandidate } from '../../build/candidate'
import { isHalfLanded } from '../../changesets/changeset'
import type { Needs } from '../../parts'
import type { Ticket } from '../queue'
import type { Plans } from '../steps'
import type { CandidateRefs } from './candidate-refs'
import { runGates } from './run-gates'
import { type Reject, showChecking } from './standing'

type InTurnParts = Needs<'checks' | 'calls' | 'settings' | 'targets' | 'life'> & { refs: CandidateRefs }

/** Checks a batch with one run at a time, and bisects a failure. Answers with none if the checks were cancelled. */
export async function verifyInTurn(parts: InTurnParts, plans: Plans, onFailed: Reject): Promise<Ticket[]> {
  const { calls, settings, refs } = parts
  // What has half landed is part of every candidate, and is never judged.
  const halfLanded = [...plans.keys()].filter(({ changeset }) => isHalfLanded(changeset))
  const judged = [...plans.keys()].filter((ticket) => !halfLanded.includes(ticket))
  const outdated = new AbortController()
  const layouts = new Map<string, Layout>()
  const releases: (() => Promise<void>)[] = []
  const failed = new Set<Ticket>()
  const reject: Reject = (ticket, checks) => {
    failed.add(ticket)
    onFailed(ticket, checks)
  }
  const test = async (tickets: readonly Ticket[]): Promise<CheckResult[] | undefined> => {
    const moves = await writeCandidate([...halfLanded, ...tickets].flatMap((ticket) => plans.get(ticket) ?? []))
    // The first candidate holds the whole batch with its merged files, so that is kept beside the latest.
    await releases.splice(1)[0]?.()
    releases.push(await refs.keep(moves))
    const causedBy = tickets.at(-1)?.cause.call
    const results = await runGates(parts, moves, { layouts, signal: outdated.signal, causedBy })
    return results.some((result) => !result.passed) ? results : undefined
  }

  for (const ticket of judged) {
    showChecking(parts, ticket, 'own')
    // Once a changeset is taken out, a result for the set is of no use.
    void ticket.finished.then(() => failed.has(ticket) || outdated.abort())
  }
  const stopListening = settings.changed.listen(() => outdated.abort())
  try {
    return [...halfLanded, ...(await sift(judged, { test, reject }))]
  } catch (error) {
    if (!(error instanceof CheckCancelled)) throw error
    // They are stored as waiting, so the next host takes them up.
    if (calls.closing) for (const ticket of judged) ticket.finish()
    else if (!outdated.signal.aborted) for (const ticket of judged) reject(ticket, [error.result])
    return []
  } finally {
    stopListening()
    for (const release of releases) await release()
  }
}
