import { LRUCache } from 'lru-cache'
import type { Content, FileEdit } from '../../projects/worktrees/edits/dry-run'

const CACHED_ANSWERS = 20_000
const WORDS = /[\p{L}_$][\p{L}\p{N}_$]*/gu
const COMMENTS = /^\s*(\/\/|#).*/gm

async function textOf(content: Content | undefined): Promise<string> {
  return (await content?.read())?.toString() ?? ''
}

function losesWord(before: string, after: string): boolean {
  const was: string[] = before.match(WORDS) ?? []
  const is: string[] = after.match(WORDS) ?? []
  if (was.every((word, at) => word === is[at])) return false
  const left = new Map<string, number>()
  for (const word of is) left.set(word, (left.get(word) ?? 0) + 1)
  for (const word of was) {
    const count = left.get(word) ?? 0
    if (count === 0) return true
    left.set(word, count - 1)
  }
  return false
}

/** Tells from a file's words alone that a parse, which a land would wait for, can find nothing. */
export class Sieve {
  readonly #answers = new LRUCache<string, boolean>({ max: CACHED_ANSWERS })

  /** Only scripts and Python must import all that they use of other files. */
  mayReachOut(file: string, { after }: FileEdit): Promise<boolean> {
    if (/\.(go|java|rs)$/i.test(file)) return Promise.resolve(true)
    return this.#once(`imports ${after?.id}`, async () => /\b(import|require|from)\b/.test(await textOf(after)))
  }

  /** A name can be lost only with a word, or by a change to a list of parameters. */
  mayLoseNames({ before, after }: FileEdit): Promise<boolean> {
    return this.#once(`${before?.id} ${after?.id}`, async () => {
      const [was, is] = await Promise.all([textOf(before), textOf(after)])
      return (
        before !== undefined &&
        (/\(|=>|\/\*/.test(was + is) || losesWord(was.replace(COMMENTS, ''), is.replace(COMMENTS, '')))
      )
    })
  }

  /** A default export is used without its name. */
  mayUse(content: Content, names: readonly string[]): Promise<boolean> {
    return this.#once(`uses ${content.id} ${names.join()}`, async () => {
      const bytes = await content.read()
      return names.some((name) => name === 'default' || bytes.includes(name))
    })
  }

  async #once(key: string, work: () => Promise<boolean>): Promise<boolean> {
    let answer = this.#answers.get(key)
    if (answer === undefined) this.#answers.set(key, (answer = await work()))
    return answer
  }
}
