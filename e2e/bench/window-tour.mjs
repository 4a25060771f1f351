import { setTimeout as pause } from 'node:timers/promises'

// Playwright searches on the page's own thread, where a search by role would be a long task itself. So these are CSS.
const TASK_ROWS = '[role=grid][aria-label=Tasks] [role=row]'
const CALL_ROWS = '[role=grid][aria-label=Calls] [role=row]'
const TASK_FILTER = '.word-filter input'
const CALL_FILTER = '.calls-filter input'
const TYPING = { delay: 80 }
const AWAITS_SIGNAL =
  'process.on("SIGTERM", () => { console.log("at", Date.now()); process.exit() }); console.log("up"); setTimeout(() => {}, 6e4)'

/** What the operator does each minute, step by step. `cancels` takes the milliseconds from Cancel to the SIGTERM. */
export function tourOf(page, { client, tasks, cancels, watchMs }) {
  const show = (view) => page.locator(`nav [data-view="${view}"]`).click()
  const footer = (text) => page.locator('.page-foot', { hasText: text }).waitFor()
  const allTasks = new RegExp(`^${tasks.toLocaleString('en-US')} tasks`)
  const cancelButton = page.locator(`${CALL_ROWS}:has([title=meta_exec]) button`)
  let answer
  return {
    async 'open Tasks'() {
      await show('tasks')
      await footer(allTasks)
    },
    async 'filter tasks'() {
      await page.locator(TASK_FILTER).pressSequentially('the orders', TYPING)
      await footer(/ of [\d,]+ tasks/)
      await page.keyboard.press('Escape')
      await footer(allTasks)
    },
    async 'select tasks'() {
      for (const key of ['ArrowDown', 'ArrowDown', 'End', 'PageUp', 'Control+a', 'Escape', 'Home']) {
        await page.keyboard.press(key)
        await pause(TYPING.delay)
      }
    },
    async 'open a task'() {
      await page.locator(`${TASK_ROWS} [title="Print 0"]`).click()
      await page.locator('.xterm-rows', { hasText: 'ok' }).waitFor()
    },
    'watch its terminal': () => pause(watchMs),
    async 'open Calls'() {
      await show('calls')
      await page.locator(CALL_ROWS).first().waitFor()
    },
    async 'filter calls'() {
      answer = client.call('meta_exec', { command: [process.execPath, '-e', AWAITS_SIGNAL] })
      await page.locator(CALL_FILTER).fill('status:live tool:meta_exec')
      await page.keyboard.press('Enter')
      await cancelButton.waitFor()
    },
    async 'select a call'() {
      await page.locator(`${CALL_ROWS}:has(button) [title=meta_exec]`).click()
      await page.locator('.ansi-output', { hasText: /^up\s*$/ }).waitFor()
    },
    async 'cancel it'() {
      const clickedAt = await cancelButton.evaluate((button) => (button.click(), Date.now()))
      await answer
      const printed = await page.locator('.ansi-output', { hasText: /at \d+/ }).innerText()
      cancels.push(Number(/at (\d+)/.exec(printed)[1]) - clickedAt)
      await page.locator(CALL_FILTER).fill('')
      await page.keyboard.press('Enter')
    },
  }
}
