import { gatherRun } from '@shared/timeline/gather-run'
import { decodeRun, encodeRun, RUN_EXTENSION, runFileName } from '@shared/timeline/run-file'
import { linkToRun } from '@shared/timeline/run-link'
import { History, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { create } from 'zustand'
import { askHost, connectTo, leaveRun, useConnection } from '../api/connection'
import { formatMoment, visible } from '../ui/format'
import { Bar } from '../ui/states'
import { useClock } from '../ui/time'
import { toastError } from '../ui/toast'
import { showView } from './navigation'

const useLastOpened = create<{ name: string; at: number } | undefined>(() => undefined)

function useOpenedRun(): { name: string; at: number } | undefined {
  const last = useLastOpened()
  return useConnection((state) => state.readOnly) ? last : undefined
}

/** The present, rounded down to a multiple of `stepMs`. In an exported run it is the time of the export. */
export function useRunTime(stepMs: number): number {
  const at = useOpenedRun()?.at
  return useClock((now) => Math.floor((at ?? now) / stepMs) * stepMs)
}

async function openRun(file: File): Promise<void> {
  const run = await decodeRun(file)
  const link = linkToRun(run)
  useLastOpened.setState({ name: file.name, at: run.exported_at }, true)
  connectTo(() => Promise.resolve(link), { readOnly: true })
  showView('timeline')
}

export function chooseRun(): void {
  const input = Object.assign(document.createElement('input'), { type: 'file', accept: RUN_EXTENSION })
  input.addEventListener('change', () => input.files?.[0] && void openRun(input.files[0]).catch(toastError))
  input.click()
}

// Long enough for the browser to have begun the download.
const DOWNLOAD_MS = 60_000

export async function exportRun(): Promise<void> {
  const run = await gatherRun(askHost)
  const href = URL.createObjectURL(await encodeRun(run))
  Object.assign(document.createElement('a'), { href, download: runFileName(run) }).click()
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS)
}

export function OpenedRunBar(): ReactNode {
  const opened = useOpenedRun()
  if (!opened) return null
  return (
    <Bar tone="info" icon={History} actions={[{ title: 'Close the run', icon: X, run: leaveRun }]}>
      <strong>This is an exported run, and read-only.</strong> {visible(opened.name)}, from {formatMoment(opened.at)}.
    </Bar>
  )
}
