import { useVirtualizer } from '@tanstack/react-virtual'
import {
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
  useDeferredValue,
  useEffect,
  useEffectEvent,
  useId,
  useRef,
} from 'react'
import { useScale } from './appearance'
import './list.css'
import { useScrollAnchor } from './scroll-anchor'

interface ListProps<Item> {
  label: string
  items: readonly Item[]
  keyOf: (item: Item) => string
  /** The cells of a row: a flex row, or a grid if there are `columns`. */
  children: (item: Item, inSight: readonly Item[]) => ReactNode
  /** In pixels at the usual type size. All rows have one height. */
  rowHeight?: number
  /** A `grid-template-columns` for the rows and the header. */
  columns?: string
  header?: ReactNode | ((inSight: readonly Item[]) => ReactNode)
  className?: string
  selected?: string
  /** Called with nothing on Escape. */
  onSelect?: (key: string | undefined) => void
  /** Enter, or a double click. */
  onActivate?: (item: Item) => void
  /** One click activates a row. */
  activatesOnClick?: boolean
  /** With this option, Shift and Ctrl select several rows. */
  marked?: ReadonlySet<string>
  onMark?: (keys: ReadonlySet<string>) => void
  /** Keeps the last row in sight. Scrolling away asks to stop, and scrolling to the end to go on. */
  following?: boolean
  onFollow?: (following: boolean) => void
  /** The time to load more. */
  onNearStart?: () => void
  onNearEnd?: () => void
  empty?: ReactNode
}

const NEAR_ROWS = 20

/** A virtualised list. Arrows, J and K, Page Up and Down, Home and End move the selection. */
export function List<Item>(props: ListProps<Item>): ReactNode {
  const { items, keyOf, selected, marked, columns } = props
  const id = useId()
  const scroller = useRef<HTMLDivElement>(null)
  const rowHeight = Math.round((props.rowHeight ?? 32) * useScale())
  // oxlint-disable-next-line react/incompatible-library -- the React Compiler is not used
  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 6,
    useFlushSync: false,
  })
  useEffect(() => virtualizer.measure(), [virtualizer, rowHeight])
  const onScroll = useScrollAnchor(scroller, { ...props, rowHeight })
  const selectedIndex = selected === undefined ? -1 : items.findIndex((item) => keyOf(item) === selected)
  const inRange = virtualizer.getVirtualItems()
  // The first rows are drawn in slices of their own, and not in the task that draws the view around them.
  const rows = useDeferredValue(inRange.length > 0) ? inRange : []
  const rangeStart = useRef<string>(undefined)

  const showSelected = useEffectEvent(() => selectedIndex >= 0 && virtualizer.scrollToIndex(selectedIndex))
  const listed = selectedIndex >= 0
  useEffect(() => void showSelected(), [selected, listed])

  const nearStart = rows.length > 0 && (rows[0]?.index ?? 0) < NEAR_ROWS && !props.following
  const nearEnd = rows.length > 0 && (rows.at(-1)?.index ?? 0) >= items.length - NEAR_ROWS
  const loadMore = useEffectEvent(() => {
    if (nearStart) props.onNearStart?.()
    if (nearEnd) props.onNearEnd?.()
  })
  useEffect(() => loadMore(), [nearStart, nearEnd, items.length])

  function choose(index: number, event: MouseEvent | KeyboardEvent): void {
    const item = items[Math.max(0, Math.min(items.length - 1, index))]
    if (item === undefined) return
    const key = keyOf(item)
    props.onFollow?.(false)
    if (props.onMark && event.type === 'click' && (event.ctrlKey || event.metaKey)) {
      const keys = new Set(marked?.size ? marked : selected === undefined ? [] : [selected])
      if (!keys.delete(key)) keys.add(key)
      return props.onMark(keys)
    }
    if (event.shiftKey) {
      rangeStart.current ??= selected ?? key
      const ends = [items.findIndex((other) => keyOf(other) === rangeStart.current), items.indexOf(item)].filter(
        (end) => end >= 0,
      )
      props.onMark?.(new Set(items.slice(Math.min(...ends), Math.max(...ends) + 1).map(keyOf)))
    } else {
      rangeStart.current = undefined
      if (marked?.size) props.onMark?.(new Set())
    }
    props.onSelect?.(key)
    if (props.activatesOnClick && event.type === 'click' && !event.shiftKey) props.onActivate?.(item)
  }

  function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
    if (event.target !== event.currentTarget || event.altKey) return
    const page = Math.floor(event.currentTarget.clientHeight / rowHeight) - 1
    const steps: Record<string, number> = {
      ArrowDown: 1,
      j: 1,
      ArrowUp: -1,
      k: -1,
      PageDown: page,
      PageUp: -page,
      End: Infinity,
      Home: -Infinity,
    }
    const step = steps[event.key]
    const item = items[selectedIndex]
    const entry = props.following ? items.length - 1 : (virtualizer.range?.startIndex ?? 0)
    if (event.ctrlKey || event.metaKey) {
      if (event.key !== 'a' || !props.onMark) return
      props.onMark(new Set(items.map(keyOf)))
    } else if (step !== undefined) choose(listed || Math.abs(step) > 1 ? selectedIndex + step : entry, event)
    else if (event.key === 'Enter' && item !== undefined && props.onActivate) props.onActivate(item)
    else if (event.key === 'Escape' && marked?.size) props.onMark?.(new Set())
    else if (event.key === 'Escape' && selected !== undefined) props.onSelect?.(undefined)
    else return
    event.preventDefault()
  }

  const cells = { display: columns ? 'grid' : 'flex', gridTemplateColumns: columns }
  const inSight = items.slice(virtualizer.range?.startIndex ?? 0, (virtualizer.range?.endIndex ?? -1) + 1)
  const blank = items.length === 0
  return (
    <div className={`list ${props.className ?? ''}`}>
      {props.header && !blank && (
        <div className="list-header list-cells" style={cells}>
          {typeof props.header === 'function' ? props.header(inSight) : props.header}
        </div>
      )}
      {blank && props.empty}
      <div
        ref={scroller}
        className="list-scroller"
        role="grid"
        hidden={blank}
        tabIndex={0}
        aria-label={props.label}
        aria-rowcount={items.length}
        aria-multiselectable={props.onMark !== undefined}
        aria-activedescendant={rows.some((row) => row.index === selectedIndex) ? `${id}-${selectedIndex}` : undefined}
        onKeyDown={onKeyDown}
        onScroll={onScroll}
      >
        <div role="rowgroup" style={{ height: items.length * rowHeight }}>
          {rows.map(({ index }) => {
            const item = items[index]
            if (item === undefined) return null
            const key = keyOf(item)
            const onControl = (event: MouseEvent): boolean =>
              event.target instanceof Element && event.target.closest('button, a, input') !== null
            return (
              // oxlint-disable-next-line jsx-a11y/click-events-have-key-events, jsx-a11y/interactive-supports-focus -- the grid has the focus and the keys
              <div
                key={key}
                id={`${id}-${index}`}
                className="list-row"
                role="row"
                aria-rowindex={index + 1}
                aria-selected={marked?.size ? marked.has(key) : key === selected}
                style={{ height: rowHeight, top: index * rowHeight }}
                // The row must still be under the pointer when the button is let go.
                onPointerDown={(event) => onControl(event) || props.onFollow?.(false)}
                onClick={(event) =>
                  event.currentTarget.contains(event.target instanceof Node ? event.target : null) &&
                  !onControl(event) &&
                  choose(index, event)
                }
                onDoubleClick={(event) => onControl(event) || props.activatesOnClick || props.onActivate?.(item)}
              >
                <div role="gridcell" className="list-cells" style={cells}>
                  {props.children(item, inSight)}
                </div>
              </div>
            )
          })}
        </div>
      </div>
    </div>
  )
}
