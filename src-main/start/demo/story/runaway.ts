import { listProcesses } from '../../../base/process/process-list'
import { check, type Scene, type Step } from '../scene'

// Windows has no list of processes to ask, so there the host's own account of survivors must do.
const CAN_LIST = process.platform !== 'win32'

/** The watcher's call, and the processes that it says it has. */
async function findWatcher(scene: Scene): Promise<{ id: string; pids: number[] }> {
  const id = await scene.showCall('tom', 'meta_exec')
  const pids = await scene.until('the watcher to start', async () => {
    const { lines } = await scene.operator.request('calls.get', { id })
    return /processes ([\d ]+)\n/
      .exec(lines[0]?.output ?? '')?.[1]
      ?.split(' ')
      .map(Number)
  })
  return { id, pids }
}

async function runningOf(pids: number[]): Promise<number[]> {
  const running = CAN_LIST ? await listProcesses() : []
  return pids.filter((pid) => running.some((one) => one.pid === pid))
}

export const RUNAWAY: readonly Step[] = [
  {
    caption: 'tom runs a watcher that never returns. It has children of its own, and it ignores SIGTERM.',
    async play(scene) {
      // The next step reads how this call ended from the journal.
      scene
        .agent('tom')
        .try('meta_exec', { command: ['git', 'watch'], timeout_s: 3600 })
        .catch(() => {})
      const { pids } = await findWatcher(scene)
      check(!CAN_LIST || (await runningOf(pids)).length === pids.length, 'The watcher is not running.')
    },
  },
  {
    caption: 'The operator cancels the call. It shows as cancelled only once its last process has gone.',
    claim: 'A runaway command is cancelled, and no process is left.',
    async play(scene) {
      const { id, pids } = await findWatcher(scene)
      await scene.operator.request('calls.cancel', { id })
      const { status, lines } = await scene.operator.request('calls.get', { id })
      check(status === 'cancelled', `The call is ${status}.`)
      const left = [...(await runningOf(pids)), ...lines.flatMap(({ survivors = [] }) => survivors)]
      check(left.length === 0, `These processes are left: ${left.join(', ')}.`)
    },
  },
]
