let firstActed = false

/**
 * The second click of a double click never acts: the first may have closed a dialog or changed the view, and so put
 * another button under the pointer. After a first click that acted, the second is dropped wherever it lands.
 */
function dropSecondClick(event: MouseEvent): void {
  const acts = event.target instanceof Element && event.target.closest('[data-acts]') !== null
  if (event.detail <= 1) firstActed = acts
  else if (firstActed || acts) {
    event.preventDefault()
    event.stopImmediatePropagation()
  }
}

// Its press would take the focus from the field of a dialog that the first click has opened.
addEventListener('mousedown', (event) => event.detail > 1 && firstActed && event.preventDefault(), { capture: true })
addEventListener('click', dropSecondClick, { capture: true })
