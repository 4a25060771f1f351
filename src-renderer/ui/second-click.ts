let first: { target: Element; acts: boolean; address: string } | undefined

function acts(target: Element): boolean {
  return target.closest('[data-acts]') !== null
}

/**
 * The first click of a double click may act, close a dialog or change the view, and so put something else under the
 * pointer. The second is then dropped wherever it lands, and it never acts. So is its press, which would move the focus.
 */
function dropSecondClick(event: MouseEvent): void {
  const { target, detail } = event
  if (!(target instanceof Element)) return
  if (detail <= 1) {
    first = { target, acts: acts(target), address: location.hash }
    return
  }
  const hasLeft = first?.target.isConnected === false && first.address !== location.hash
  if (!first?.acts && !hasLeft && !acts(target)) return
  event.preventDefault()
  event.stopImmediatePropagation()
}

addEventListener('mousedown', dropSecondClick, { capture: true })
addEventListener('click', dropSecondClick, { capture: true })
