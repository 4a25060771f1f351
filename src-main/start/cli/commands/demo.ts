import type { Command } from 'commander'
import type { Notice } from '@shared/notices'
import type { DemoReport } from '../../demo/take'
import { stopOnSignals } from '../../signals'
import { examples, globalOptions, print, say } from '../invocation'
import { openWindow } from '../open-window'
import { refuseUnderAgent } from '../operate'
import { table, terminalSafe } from '../terminal-text'

/** A row for each agent that was heard of, with the levels in the order of their arrival. */
function byOther(notices: Notice[]): string[][] {
  const levels = new Map<string, Set<string>>()
  for (const { agent = 'git', level, via } of notices) levels.set(agent, new Set(levels.get(agent)).add(via ?? level))
  return levels.size > 0 ? [...levels].map(([agent, heard]) => [agent, [...heard].join(', ')]) : [['nobody']]
}

function summaryOf({ workspace, claims, heard }: DemoReport): string {
  const rows = heard.flatMap(({ agent, notices }) => byOther(notices).map((row, index) => [index ? '' : agent, ...row]))
  return [
    `\n${table(['agent', 'heard of', 'levels'], rows, '')}\n`,
    `${claims.filter(({ holds }) => holds).length} of ${claims.length} claims hold.`,
    `The shop stays for a look: swarmdeck ${workspace}`,
  ].join('\n')
}

async function playHeadless(command: Command): Promise<void> {
  const tell = globalOptions(command).json
    ? say
    : (line: string): void => void process.stdout.write(`${terminalSafe(line)}\n`)
  const opening = import('../../demo/take').then(({ Take }) => Take.open())
  stopOnSignals(() => void opening.then((take) => take.stop()).catch(() => {}))
  const take = await opening
  await take.play({
    before: ({ caption }, number) => tell(`${String(number).padStart(2)}. ${caption}`),
    after({ claim }, problem) {
      if (problem !== undefined) tell(`    FAILS  ${problem}`)
      else if (claim) tell(`    holds  ${claim}`)
    },
  })
  await take.stop()
  const report = take.report()
  print(command, { json: report, text: summaryOf(report), failed: report.claims.some(({ holds }) => !holds) })
}

async function present(command: Command): Promise<void> {
  const { Presentation } = await import('../../demo/presentation')
  const presentation = new Presentation()
  stopOnSignals(() => void presentation.stop())
  const { host } = await presentation.take()
  const run = await openWindow(host.info.root)
  if ('exitCode' in run) await presentation.stop()
  else say(`${run.unavailable} The demo begins when you open this in a browser:\n  ${host.uiUrl()}\nCtrl+C ends it.`)
  const report = await presentation.ended()
  print(command, { json: report, text: summaryOf(report) })
}

export function addDemo(program: Command): void {
  const demo = program
    .command('demo')
    .description('watch twenty scripted agents work on a scratch repository')
    .option('--headless', 'print the story instead, and exit 1 if one of its claims fails')
    .action(({ headless }: { headless?: boolean }, command: Command) => {
      refuseUnderAgent()
      return headless ? playHeadless(command) : present(command)
    })
  examples(demo, {
    'swarmdeck demo': "in the window, with a presenter's controls",
    'swarmdeck demo --headless': 'as a test of this installation',
  })
}
