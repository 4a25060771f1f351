/** The field or terminal that the operator is typing in. */
let typedIn: Element | undefined

/**
 * A field may vanish in the middle of a line, as when a question is withdrawn or a terminal is cleared. The rest of that
 * line must not act as the window's keys, so it is dropped, up to its Enter. Escape or a click ends that too.
 */
function dropStrayKey(event: KeyboardEvent): void {
  const { target, key, ctrlKey, metaKey } = event
  if (typedIn?.isConnected === false && target === document.body && !ctrlKey && !metaKey && key !== 'Tab') {
    event.preventDefault()
    event.stopImmediatePropagation()
    if (key === 'Enter' || key === 'Escape') typedIn = undefined
    return
  }
  const isTyping = target instanceof Element && target.matches('input, textarea')
  typedIn = isTyping && key !== 'Enter' && key !== 'Escape' && !ctrlKey && !metaKey ? target : undefined
}

addEventListener('keydown', dropStrayKey, { capture: true })
addEventListener('pointerdown', () => (typedIn = undefined), { capture: true })
