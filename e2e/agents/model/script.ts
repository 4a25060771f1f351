import { expect } from '@playwright/test'
import type { Json, Prompt } from './api'
import type { Step } from './steps'

const OFTEN = { intervals: [50] }

/** What a model was sent in one request. */
export interface Sent extends Prompt {
  /** All that follows the model's last answer: tool results, prompts, and what hooks added. */
  news: string
  conversation: string
  /** As it came. */
  body: Json
}

interface Held {
  sent: Sent
  answer(step: Step): void
}

/** One agent's model. It holds each request until the test plays a step. */
export class Script {
  /** Oldest first, without requests on the side. */
  readonly requests: Sent[] = []
  #held: Held | undefined
  #refusal: Step | undefined

  /** `mark` is in the agent's task, and tells its requests from those of other agents. */
  constructor(readonly mark: string) {}

  /** The program is waiting for the model. */
  get isAsked() {
    return this.#held !== undefined
  }

  /** Waits until the program asks the model, and leaves the request unanswered. */
  async asked(): Promise<Sent> {
    this.#refusal = undefined
    const message = `a request to the model, after ${this.requests.length} so far`
    await expect.poll(() => this.isAsked, { ...OFTEN, message }).toBe(true)
    return this.#held!.sent
  }

  /**
   * Answers one request with each step. After a tool, returns the request that carries its result, and holds that.
   * After a step that ends the turn, returns the request that the step answered.
   */
  async play(...steps: Step[]): Promise<Sent> {
    for (const step of steps) {
      await this.asked()
      const held = this.#held!
      this.#held = undefined
      if ('message' in step) this.#refusal = step
      held.answer(step)
    }
    const last = steps.at(-1)
    return last?.kind === 'say' || this.#refusal ? this.requests.at(-1)! : this.asked()
  }

  /** Returns the function to call if the program gives the request up. */
  receive(prompt: Prompt, body: Json, answer: Held['answer']) {
    const texts = prompt.messages.map(({ text }) => text)
    const news = texts.slice(prompt.messages.findLastIndex(({ fromModel }) => fromModel) + 1).join('\n')
    const held = { sent: { ...prompt, news, conversation: texts.join('\n'), body }, answer }
    this.requests.push(held.sent)
    if (this.#refusal) answer(this.#refusal)
    else this.#held = held
    return () => {
      if (this.#held === held) this.#held = undefined
    }
  }
}
