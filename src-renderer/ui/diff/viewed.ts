import { useMemo } from 'react'
import { keptLists } from './kept-lists'
import type { PatchFile } from './patch'

const MOST = { subjects: 50, files: 500 }
const marks = keptLists<string>('swarmdeck.viewed', MOST.subjects)

/** A mark names the file's content, so it holds no longer when the file changes. */
function markOf({ path, blobs = '' }: PatchFile): string {
  return `${blobs} ${path}`
}

export function useViewed(subject: string): (file: PatchFile) => boolean {
  const list = marks.useList(subject)
  const viewed = useMemo(() => new Set(list), [list])
  return (file) => viewed.has(markOf(file))
}

export function setViewed(subject: string, file: PatchFile, viewed: boolean): void {
  marks.update(subject, (all) => {
    const others = all.filter((mark) => mark !== markOf(file))
    return viewed ? [...others.slice(1 - MOST.files), markOf(file)] : others
  })
}
