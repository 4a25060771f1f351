import { once } from 'node:events'
import path from 'node:path'
import { Client } from './client.mjs'
import { inRounds, rate, ratio, report, spread } from './figures.mjs'
import { Rig, run, sourceFile } from './rig.mjs'
import { randomFrom, taskWords } from './tasks.mjs'

const CALLERS = 32

/** A host whose sessions each name two files, and share each with one neighbour. Resolves to the first callers. */
async function withSessions(rig, count) {
  const host = await rig.host(rig.repo(`sessions${count}`, count + 1))
  const [callers, others] = [await host.agents(CALLERS, 'caller'), await host.agents(200)]
  const random = randomFrom(count)
  for (let n = 0; n < count; n++) {
    const paths = [sourceFile(n), sourceFile(n + 1)]
    await (callers[n] ?? others[n % others.length]).call('task_start', { task: taskWords(random), paths })
  }
  return callers
}

function calling(clients, seconds, tool) {
  return rate(clients, seconds, async (client, index) => {
    const answer = await client.call(tool, tool === 'overlaps' ? {} : { path: sourceFile(index) })
    if (answer.isError) throw new Error(`${tool} failed: ${JSON.stringify(answer)}`)
  })
}

export function who({ rounds, seconds }) {
  return Rig.during(async (rig) => {
    const callers = await withSessions(rig, 2000)
    const [url] = await once(
      rig.start(process.execPath, [path.join(import.meta.dirname, 'echo-server.mjs')]).stdout,
      'data',
    )
    const echoers = await Promise.all(callers.map(({ name }) => new Client(String(url), { name, token: '' }).connect()))
    const measures = { ours: () => calling(callers, seconds, 'who'), echo: () => calling(echoers, seconds, 'echo') }
    await inRounds(1, measures)
    const { ours, echo } = await inRounds(rounds, measures)
    echoers.forEach((client) => client.close())
    report('who on one path, 2,000 live sessions', {
      who: spread(ours, '/s'),
      echo: spread(echo, '/s'),
      ratio: ratio(ours, echo),
    })
  })
}

/** `overlaps` works out all of a session's notices, near ones too, on every call. */
export function notices({ rounds, seconds }) {
  return Rig.during(async (rig) => {
    const [few, many] = [await withSessions(rig, 1000), await withSessions(rig, 10_000)]
    const measures = { few: () => calling(few, seconds, 'overlaps'), many: () => calling(many, seconds, 'overlaps') }
    await inRounds(1, measures)
    const rates = await inRounds(rounds, measures)
    report('Working out notices', {
      'at 1,000 sessions': spread(rates.few, '/s'),
      'at 10,000': spread(rates.many, '/s'),
      'its time': ratio(rates.few, rates.many),
    })
  })
}

export async function status({ rounds, surfaces }) {
  for (const surface of surfaces) {
    await Rig.during(async (rig) => {
      const dirs = Array.from({ length: 100 }, (_, n) => rig.repo(`many/r${n}`, 50))
      const [client] = await (await rig.host(path.dirname(dirs[0]), surface)).agents(1)
      const timed = (work) => async () => {
        const began = performance.now()
        await work()
        return performance.now() - began
      }
      const measures = {
        plain: timed(() =>
          run('sh', ['-c', 'ls | xargs -P2 -I{} git -C {} status'], { cwd: path.dirname(dirs[0]), env: rig.env }),
        ),
        ours: timed(async () => {
          const { summary } = await client.call('meta_git_status')
          if (summary.succeeded !== dirs.length) throw new Error(`meta_git_status answered ${JSON.stringify(summary)}`)
        }),
      }
      await inRounds(3, measures)
      const { ours, plain } = await inRounds(rounds * 3, measures)
      report(`meta_git_status, 100 repositories, ${surface}`, {
        ours: spread(ours, ' ms'),
        'xargs -P2': spread(plain, ' ms'),
        'its time': ratio(ours, plain),
      })
    })
  }
}
