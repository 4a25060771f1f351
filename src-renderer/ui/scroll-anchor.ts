import { type RefObject, useLayoutEffect, useRef } from 'react'

interface Rows<Item> {
  items: readonly Item[]
  keyOf: (item: Item) => string
  rowHeight: number
  following?: boolean
  onFollow?: (following: boolean) => void
}

/** Keeps a list at its tail, or keeps the rows in sight still while others come and go. Returns its scroll handler. */
export function useScrollAnchor<Item>(scrollerRef: RefObject<HTMLElement | null>, rows: Rows<Item>): () => void {
  const { items, keyOf, rowHeight, following, onFollow } = rows
  const before = useRef({ items, top: 0 })

  useLayoutEffect(() => {
    const element = scrollerRef.current
    if (!element) return
    const last = before.current
    // The reader may have scrolled since the last scroll event, which comes only with the next frame.
    const atEnd = element.scrollHeight - element.clientHeight - element.scrollTop < 2
    const leaving = !atEnd && element.scrollTop < last.top - 1
    if (following && leaving) onFollow?.(false)
    else if (following) element.scrollTop = element.scrollHeight
    else if (last.items !== items && (element.scrollTop > 0 || onFollow)) {
      const was = Math.floor(element.scrollTop / rowHeight)
      const anchor = last.items[was]
      const key = anchor === undefined ? undefined : keyOf(anchor)
      const now = items.findIndex((item) => keyOf(item) === key)
      if (now >= 0 && now !== was) element.scrollTop += (now - was) * rowHeight
    }
    before.current = { items, top: element.scrollTop }
  })

  return () => {
    const element = scrollerRef.current
    if (!element) return
    const moved = element.scrollTop - before.current.top
    const atEnd = element.scrollHeight - element.clientHeight - element.scrollTop < rowHeight / 2
    before.current.top = element.scrollTop
    if (following ? moved < 0 && !atEnd : moved > 0 && atEnd) onFollow?.(!following)
  }
}
