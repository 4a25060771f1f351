import { expect, test } from './fixtures'

const MARKUP = '<img data-forged src=x onerror="throw 1"><b data-forged>bold'
const WORDS = `${MARKUP} [link](javascript:x) \u001b]8;;javascript:x\u0007link\u001b[2J`
const FILE = `src/${MARKUP}.txt`
const SETTINGS = `knowledge: "."
automations: true
launchers: { script: { command: [git, --version] } }
review: { refs: [main] }
`

test('markup and escape sequences in all that an agent can write stay text in every view', async ({ open, repo }) => {
  test.slow()
  repo.commit({ 'swarmdeck.yaml': SETTINGS, OWNERS: 'ada\nbo\ncy\n' })
  const workbench = await open(repo.dir)
  const { page, operator } = workbench
  await operator.request('settings.trust', {})
  const [ada, bo, cy] = await workbench.agents('ada', 'bo', 'cy')
  await ada.call('automation_create', { launcher: 'script', cronExpr: '0 3 1 1 *', title: MARKUP, prompt: WORDS })
  const note = await ada.try('knowledge_ingest', { title: MARKUP, body: WORDS, paths: [FILE] })
  if (note.changeset) await bo.call('review', { changeset: note.changeset, verdict: 'approve', comment: WORDS })
  const { changeset } = await cy.land({ [FILE]: WORDS }, { message: WORDS })
  await ada.call('review', { changeset, verdict: 'approve', comment: WORDS })
  await cy.call('changeset_status', { changeset, wait_s: 30 })
  for (const agent of [bo, ada]) await agent.start(WORDS, { task_key: WORDS, paths: [FILE], claims: [FILE] })
  expect((await bo.land({ [FILE]: `${WORDS}\nmore\n` }, { message: WORDS })).status).toBe('stopped')
  await ada.call('task_add', { task: WORDS })
  await ada.call('ask_operator', { text: WORDS, wait_s: 0 })
  await bo.call('send_message', { to: 'ada', text: WORDS })
  await cy.try(WORDS, { [WORDS]: WORDS }).catch(() => {})
  await cy.try('read_file', { [WORDS]: WORDS })
  await cy.call('meta_exec', { command: ['sh', '-c', 'echo "$0"; echo "$0" > "$1"', WORDS, MARKUP] })

  const main = page.getByRole('main')
  const shownIn = new Set<string>()
  const look = async (view: string) => {
    await expect(page.getByRole('status', { name: 'Loading' })).toHaveCount(0)
    expect(await page.locator('[data-forged], [href^="javascript"]').count(), view).toBe(0)
    if ((await main.textContent())?.includes('<img data-forged')) shownIn.add(view)
  }
  const views = await page.locator('nav [data-view]').evaluateAll((items) => items.map((item) => item.dataset.view!))
  for (const view of views) {
    await workbench.show(view)
    await look(view)
    const rows = main.getByRole('grid').first().getByRole('row')
    for (const back of [1, 2, 3]) {
      if ((await rows.count()) < back) break
      await rows.nth(-back).click({ position: { x: 4, y: 4 } })
      await look(view)
      for (const tab of await main.getByRole('region').getByRole('tab').all()) {
        await tab.click()
        await look(view)
      }
      await workbench.show(view)
    }
  }
  const expected = ['overview', 'tasks', 'agents', 'calls', 'changesets', 'overlaps', 'automations', 'knowledge']
  expect([...shownIn]).toEqual(expect.arrayContaining(expected))
})
