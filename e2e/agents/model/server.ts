import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { anthropicMessages } from './anthropic-messages'
import { type Prompt, sendJson } from './api'
import { geminiContent } from './gemini-content'
import { openaiChat } from './openai-chat'
import { openaiResponses } from './openai-responses'
import { Script } from './script'

const APIS = [anthropicMessages, openaiResponses, geminiContent, openaiChat]
const USUAL_USAGE = { input: 100, output: 10, cached: 0 }

/** Plays the model of every agent in one test, on loopback. */
export class ModelServer {
  /** The requests that no script answered, a line for each. */
  readonly others: string[] = []
  readonly #scripts = new Map<string, Script>()
  readonly #server = createServer((request, response) => {
    this.#serve(request, response).catch((error) => {
      this.others.push(`failed: ${request.url}: ${error.stack}`)
      sendJson(response, 400, { error: { message: error.message } })
    })
  })

  /** Returns its address. */
  async listen() {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening')
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`
  }

  close() {
    this.#server.close().closeAllConnections()
  }

  newScript() {
    const script = new Script(`(Script ${this.#scripts.size + 1})`)
    this.#scripts.set(script.mark, script)
    return script
  }

  /** An agent's own task comes before any quote of another's. An agent that is alone may also have lost its task. */
  #scriptFor({ messages }: Prompt) {
    const [mark = ''] = /\(Script \d+\)/.exec(messages.map(({ text }) => text).join('\n')) ?? []
    const [first] = this.#scripts.values()
    const script = this.#scripts.size === 1 ? first : this.#scripts.get(mark)
    if (!script) throw new Error("The conversation holds no script's mark, so the agent's task is not in it.")
    return script
  }

  async #serve(request: IncomingMessage, response: ServerResponse) {
    const [path = ''] = request.url!.split('?')
    const api = APIS.find(({ route }) => route.test(path))
    if (!api) {
      this.others.push(`not served: ${request.method} ${path}`)
      return sendJson(response, 404, {})
    }
    const body = await json(request)
    const prompt = api.read(body)
    if (api.isAside?.(body) ?? prompt.tools.length === 0) {
      this.others.push(`on the side: ${JSON.stringify(prompt.system.slice(0, 100))}`)
      return api.answerAside(response, body)
    }
    const giveUp = this.#scriptFor(prompt).receive(prompt, body, (step) =>
      'message' in step ? api.refuse(response, step) : api.answer(response, step, step.usage ?? USUAL_USAGE, body),
    )
    response.on('close', giveUp)
  }
}
