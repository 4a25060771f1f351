let firstActed = false

/**
 * After a click on a button that acts, the rest of a double click is dropped wherever it lands. By then the button may
 * do something else, or have given way to a dialog or to the next row's button.
 */
function dropSecondClick(event: MouseEvent): void {
  if (event.detail <= 1) firstActed = event.target instanceof Element && event.target.closest('[data-acts]') !== null
  else if (firstActed) {
    event.preventDefault()
    event.stopImmediatePropagation()
  }
}

addEventListener('click', dropSecondClick, { capture: true })
