import { Worker } from 'node:worker_threads'
import pLimit from 'p-limit'
import type { Log } from '../../base/process/log'
import { bundled } from './bundle'
import type { Job, JobInput, JobName, JobOutput } from './jobs'

// The largest file takes a few seconds on a busy machine.
const JOB_MS = 20_000
const MAX_WAITING_JOBS = 1000
const MAX_HEAP_MB = 512
// A parser's memory never shrinks, so a thread with no work is ended.
const IDLE_MS = 60_000

/** Runs the jobs of `jobs.ts` one at a time, off the host's thread. The thread starts with the first job. */
export class SyntaxThread {
  readonly #turn = pLimit(1)
  #worker: Worker | undefined
  #idle: NodeJS.Timeout | undefined
  #isClosed = false

  constructor(
    private readonly log: Log,
    private readonly jobMs = JOB_MS,
  ) {}

  /** Resolves to `undefined` if the job failed, took too long or found the queue full. The log says which. */
  async run<Name extends JobName>(name: Name, input: JobInput<Name>): Promise<JobOutput<Name> | undefined> {
    try {
      if (this.#turn.pendingCount >= MAX_WAITING_JOBS) throw new Error(`${MAX_WAITING_JOBS} jobs are waiting.`)
      return await this.#turn(() => this.#send({ name, input }))
    } catch (error) {
      if (!this.#isClosed) this.log.error(`The parser gave up a "${name}" job.`, error)
      return undefined
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true
    await this.#stop()
  }

  async #send<Name extends JobName>(job: Job<Name>): Promise<JobOutput<Name>> {
    if (this.#isClosed) throw new Error('The parser is closed.')
    clearTimeout(this.#idle)
    const worker = (this.#worker ??= this.#start())
    let forget = (): void => {}
    try {
      const output = await new Promise<JobOutput<Name>>((resolve, reject) => {
        const late = setTimeout(() => reject(new Error(`It took over ${this.jobMs} ms.`)), this.jobMs)
        const ended = (): void => reject(new Error('Its thread ended.'))
        worker.on('message', resolve).on('error', reject).on('exit', ended).postMessage(job)
        forget = () => {
          clearTimeout(late)
          worker.off('message', resolve).off('error', reject).off('exit', ended).unref()
        }
      }).finally(() => forget())
      this.#idle = setTimeout(() => void this.#stop(), IDLE_MS).unref()
      return output
    } catch (error) {
      await this.#stop()
      throw error
    }
  }

  #start(): Worker {
    const resourceLimits = { maxOldGenerationSizeMb: MAX_HEAP_MB }
    const worker = new Worker(bundled('worker.js'), { resourceLimits, execArgv: [] })
    const forget = (): unknown => this.#worker === worker && (this.#worker = undefined)
    return worker.on('error', forget).on('exit', forget)
  }

  async #stop(): Promise<void> {
    clearTimeout(this.#idle)
    const worker = this.#worker
    this.#worker = undefined
    await worker?.terminate()
  }
}
