import { z } from 'zod'

export const errorSchema = z.object({ code: z.string(), message: z.string(), hint: z.string().optional() })
export type ErrorInfo = z.infer<typeof errorSchema>

/** An expected error that a caller can act on. Anything else that is thrown is a bug, and goes to the log. */
export class Failure extends Error {
  readonly hint: string | undefined

  constructor(
    readonly code: string,
    message: string,
    more: { hint?: string; cause?: unknown } = {},
  ) {
    super(message, { cause: more.cause })
    this.name = 'Failure'
    this.hint = more.hint
  }

  static from(info: ErrorInfo): Failure {
    return new Failure(info.code, info.message, { hint: info.hint })
  }

  info(): ErrorInfo {
    return { code: this.code, message: this.message, ...(this.hint === undefined ? {} : { hint: this.hint }) }
  }
}

/** The result of `work`, or the `Failure` that it throws. Any other error is thrown on. */
export function attempt<T>(work: () => T): T | Failure {
  try {
    return work()
  } catch (error) {
    if (error instanceof Failure) return error
    throw error
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** The `code` of a system error, such as `ENOENT`, or of a `Failure`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined
}
