// The scripted program that the demo's host starts for a queued task, in that task's worktree.
import fs from 'node:fs'
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { z } from 'zod'
import type { JsonObject } from '@shared/calls'
import { HELP_PAGE, WRAPPING } from './chores'

const { SWARMDECK_URL = '', SWARMDECK_TOKEN, SWARMDECK_TASK = '' } = process.env
const resultSchema = z
  .object({ status: z.string(), question: z.string(), answer: z.string(), closed: z.boolean() })
  .partial()
const client = new Client({ name: 'swarmdeck-demo', version: '1' })

const say = (line: string): void => void process.stdout.write(`${line}\n`)

async function call(name: string, args: JsonObject): Promise<z.infer<typeof resultSchema>> {
  const { isError, structuredContent } = await client.callTool({ name, arguments: args })
  if (isError) throw new Error(`${name} failed: ${JSON.stringify(structuredContent)}`)
  return resultSchema.parse(structuredContent)
}

function offerWrapping(): void {
  if (!fs.existsSync(WRAPPING.path)) {
    fs.writeFileSync(WRAPPING.path, WRAPPING.begun)
    say(`Began ${WRAPPING.path}. The script now crashes, with its work half done.`)
    process.exit(1)
  }
  say(`${WRAPPING.path} is half done. Finishing it.`)
  fs.appendFileSync(WRAPPING.path, WRAPPING.rest)
}

async function writeHelpPage(): Promise<void> {
  say('Asking the operator, and waiting for the answer.')
  let asked = await call('ask_operator', { text: HELP_PAGE.question })
  while (asked.answer === undefined && !asked.closed)
    asked = await call('ask_operator', { question: asked.question, wait_s: 45 })
  fs.writeFileSync(HELP_PAGE.path, `# Presents\n\n${HELP_PAGE.question} ${asked.answer ?? 'Ask us.'}\n`)
}

const requestInit = { headers: { authorization: `Bearer ${SWARMDECK_TOKEN}` } }
await client.connect(new StreamableHTTPClientTransport(new URL(SWARMDECK_URL), { requestInit }))
if (SWARMDECK_TASK.startsWith(WRAPPING.task)) offerWrapping()
else if (SWARMDECK_TASK.startsWith(HELP_PAGE.task)) await writeHelpPage()
else throw new Error("This script knows only the demo's own tasks.")
say(`The land was answered with "${(await call('commit_and_land', { done: true })).status}".`)
await client.close()
