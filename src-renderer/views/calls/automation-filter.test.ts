import { expect, test } from 'vitest'
import { withAutomationIds } from './automation-filter'

test("an automation's title stands for its agent, also while its quote is open", () => {
  const automations = [{ automationId: 'auto_1', title: 'Nightly look' }]
  expect(withAutomationIds('-agent:bo,"nightly LOOK" tool:"Nightly look" agent:"Nightly look', automations)).toBe(
    '-agent:auto_1,bo,"nightly LOOK" tool:"Nightly look" agent:auto_1,"Nightly look',
  )
})
