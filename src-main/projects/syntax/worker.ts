import { parentPort } from 'node:worker_threads'
import { type Job, type JobName, runJob } from './jobs'

// A job that throws ends the thread, because the parser's memory may be damaged. The next job starts another.
parentPort?.on('message', (job: Job<JobName>) => void runJob(job).then((output) => parentPort?.postMessage(output)))
