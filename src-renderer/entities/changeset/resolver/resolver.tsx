import type { Resolution } from '@shared/api/overlaps'
import type { ChangesetView, Conflict } from '@shared/changesets'
import { useMutation, useQuery } from '@tanstack/react-query'
import { GitMerge } from 'lucide-react'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { create } from 'zustand'
import { askHost } from '../../../api/connection'
import { useAgentName } from '../../../ui/agent-name'
import { Button } from '../../../ui/button'
import { useCommands } from '../../../ui/commands'
import { visible } from '../../../ui/format'
import { KeyHint } from '../../../ui/key-hint'
import { Scroll } from '../../../ui/layout'
import { Loaded } from '../../../ui/states'
import { toastError } from '../../../ui/toast'
import { followOutcome } from '../dialogs'
import { branchOf } from '../open-changesets'
import { Advice } from './advice'
import { CHOICE_KEYS, editOf, HunkCard } from './hunk-card'
import { type Choice, type Hunk, joinHunks, type MergedFile, splitHunks } from './hunks'
import './resolver.css'

type ConflictedFile = Omit<Conflict, 'hunks'> & MergedFile

/** One thing to decide: a hunk, or a whole file that has none. */
interface Decision {
  key: string
  label: string
  hunk?: Hunk
  lacking?: MergedFile['lacking']
  below: string
}

// Choices outlast a look at another tab or view. They are keyed by the hunk's text, so none applies to a changed hunk.
const MOST_CHOICES = 2000
const useChoices = create<ReadonlyMap<string, Choice>>(() => new Map())

function remember(keys: readonly string[], choice: Choice): void {
  const made = keys.map((key) => [key, choice] as const)
  useChoices.setState((choices) => new Map([...choices, ...made].slice(-MOST_CHOICES)), true)
}

/** Where a hunk's hand edit is remembered, beside its choice. */
function typedKey(key: string): string {
  return `typed ${key}`
}

function decisionsOf(changeset: string, { path, kind, hunks, below, lacking }: ConflictedFile): Decision[] {
  if (hunks.length === 0)
    return [{ key: JSON.stringify([changeset, path, kind]), label: `${path} · ${kind}`, lacking, below: '' }]
  return hunks.map((hunk, index) => ({
    key: JSON.stringify([changeset, path, index, hunk.ours, hunk.theirs]),
    label: hunks.length === 1 ? path : `${path} · ${index + 1} of ${hunks.length}`,
    hunk,
    below: hunks[index + 1]?.above ?? below,
  }))
}

function resolutionOf(file: ConflictedFile, choices: (Choice | undefined)[]): Resolution {
  const take = (['ours', 'theirs'] as const).find((side) => choices.every((choice) => choice === side))
  return take ? { path: file.path, take } : { path: file.path, content: joinHunks(file, choices) }
}

function Decisions({ changeset, files }: { changeset: ChangesetView; files: ConflictedFile[] }): ReactNode {
  const id = changeset.changeset
  const choices = useChoices()
  // Not `useHostCommand`: the resolver is gone by the time of the answer, and the outcome must still be told.
  const { mutate, isPending } = useMutation({
    mutationFn: (resolutions: Resolution[]) =>
      askHost('changesets.resolve', { changeset: id, resolutions, revision: changeset.revision, wait: false }),
    onSuccess: (resolved) => followOutcome(resolved),
    onError: (error) => toastError(error),
  })
  const decisions = files.flatMap((file) => decisionsOf(id, file))
  const [at, setAt] = useState(
    Math.max(
      0,
      decisions.findIndex(({ key }) => !choices.has(key)),
    ),
  )
  const decided = decisions.filter(({ key }) => choices.has(key)).length
  const ready = decided === decisions.length && !isPending
  const names = { ours: visible(branchOf(changeset)), theirs: useAgentName(changeset.agent) }
  const current = decisions[at]
  const hunk = current?.hunk

  const cards = useRef<HTMLDivElement>(null)
  useEffect(() => {
    cards.current?.children[at]?.scrollIntoView({ block: 'nearest' })
  }, [at])

  const go = (index: number): void => setAt(Math.max(0, Math.min(decisions.length - 1, index)))
  const choose = (index: number, choice: Choice): void => {
    const key = decisions[index]?.key
    if (key !== undefined) remember([key], choice)
    go(index)
  }
  const chooseAndGoOn = (choice: Choice): void => {
    choose(at, choice)
    go(at + 1)
  }
  const land = (): void => {
    const resolutions = files.map((file) =>
      resolutionOf(
        file,
        decisionsOf(id, file).map(({ key }) => choices.get(key)),
      ),
    )
    mutate(resolutions)
  }
  useCommands('Conflict', [
    { title: `Keep ${names.ours}’s`, keys: CHOICE_KEYS.ours, run: () => chooseAndGoOn('ours') },
    { title: `Take ${names.theirs}’s`, keys: CHOICE_KEYS.theirs, run: () => chooseAndGoOn('theirs') },
    { title: 'Keep both', keys: CHOICE_KEYS.both, enabled: !!hunk, run: () => chooseAndGoOn('both') },
    {
      title: 'Edit this hunk',
      keys: CHOICE_KEYS.edit,
      enabled: !!hunk,
      run: () => hunk && choose(at, editOf(hunk, choices.get(current.key), choices.get(typedKey(current.key)))),
    },
    { title: 'Next hunk', keys: '.', run: () => go(at + 1) },
    { title: 'Previous hunk', keys: ',', run: () => go(at - 1) },
    { title: 'Resolve and land', icon: GitMerge, keys: 'mod+enter', acts: true, enabled: ready, run: land },
  ])

  return (
    <>
      <Scroll label="Conflicts">
        {files.map((file) => {
          const open = decisionsOf(id, file).flatMap(({ key, hunk: own }) => (own && !choices.has(key) ? key : []))
          const onKeepBoth = open.length > 0 ? () => remember(open, 'both') : undefined
          return <Advice key={file.path} file={file} branch={names.ours} onKeepBoth={onKeepBoth} />
        })}
        <div ref={cards} className="stack">
          {decisions.map(({ key, label, ...decision }, index) => (
            <HunkCard
              key={key}
              {...decision}
              label={visible(label)}
              names={names}
              choice={choices.get(key)}
              typed={choices.get(typedKey(key))}
              current={index === at}
              onChoose={(choice) => choose(index, choice)}
              onType={(text) => {
                remember([typedKey(key)], { text })
                choose(index, { text })
              }}
              onEditEnd={() => go(index + 1)}
            />
          ))}
        </div>
      </Scroll>
      <div className="row details-foot">
        <span className="soft grow" role="status">
          {decided} of {decisions.length} resolved
        </span>
        <KeyHint keys="mod+enter" />
        <Button acts variant="primary" icon={GitMerge} busy={isPending} disabled={!ready} onClick={land}>
          Resolve and land
        </Button>
      </div>
    </>
  )
}

export function Resolver({ changeset }: { changeset: ChangesetView }): ReactNode {
  const query = useQuery({
    queryKey: ['conflicted files', changeset.changeset, changeset.updated_at, changeset.conflicts],
    queryFn: async ({ signal }) => {
      const files: ConflictedFile[] = []
      for (const conflict of changeset.conflicts ?? []) {
        const merged = await askHost(
          'changesets.merged',
          { changeset: changeset.changeset, path: conflict.path },
          signal,
        )
        files.push({ ...conflict, ...splitHunks(merged) })
      }
      return files
    },
  })
  return <Loaded query={query}>{(files) => <Decisions changeset={changeset} files={files} />}</Loaded>
}
