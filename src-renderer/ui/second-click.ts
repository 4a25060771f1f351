const CONTROLS = 'button, [role=button], [role=row], [role=menuitem], [role=option]'

let first: { control: Element | null; acts: boolean } | undefined

function acts(target: Element): boolean {
  return target.closest('[data-acts]') !== null
}

/**
 * The first click of a double click may act, close a dialog, open a pane or change the view, and so put something else
 * under the pointer. The second is then dropped, and it never acts. So are its press, which would move the focus, and
 * the `dblclick` that follows it.
 */
function dropSecondClick(event: MouseEvent): void {
  const { target, detail } = event
  if (!(target instanceof Element)) return
  if (detail <= 1) {
    first = { control: target.closest(CONTROLS), acts: acts(target) }
    return
  }
  const hasLeft = first?.control?.contains(target) === false
  if (!first?.acts && !hasLeft && !acts(target)) return
  event.preventDefault()
  event.stopImmediatePropagation()
}

for (const type of ['mousedown', 'click', 'dblclick'] as const)
  addEventListener(type, dropSecondClick, { capture: true })
