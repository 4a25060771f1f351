import fs from 'node:fs'
import type { TestInfo } from '@playwright/test'
import type { Agent } from './agent'
import type { Rig } from './rig'

const LAST_REQUESTS = 3
const SHOWN_LENGTH = 1500

async function describe(agent: Agent) {
  const { requests, isAsked } = agent.model
  const news = requests.map((sent, index) => `--- request ${index + 1}\n${sent.news.slice(-SHOWN_LENGTH)}`)
  return [
    `=== ${agent.program}: ${await agent.view().then(JSON.stringify, String)}`,
    await agent.screen().catch(String),
    ...news.slice(-LAST_REQUESTS),
    isAsked ? '--- the last request waits for a step' : '--- no request waits',
  ].join('\n')
}

/** For a test that failed: prints each agent's screen and last requests, and saves every request whole. */
export async function report({ agents, models }: Rig, info: TestInfo) {
  const file = info.outputPath('requests.json')
  const bodies = agents.map(({ model }) => model.requests.map(({ body }) => body))
  fs.writeFileSync(file, JSON.stringify(bodies, null, 2))
  const described = await Promise.all(agents.map(describe))
  console.log([...described, '=== other requests', ...new Set(models.others), `All requests: ${file}`].join('\n'))
}
