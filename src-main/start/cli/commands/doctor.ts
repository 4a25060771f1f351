import type { Command } from 'commander'
import type { Finding } from '../checkup'
import { print, workspaceOf } from '../invocation'
import { adoptLoginEnvironment } from '../login-environment'

const MARKS = { ok: 'ok  ', note: 'note', failed: 'FAIL' }

function inWords(findings: Finding[]): string {
  const width = Math.max(...findings.map(({ check }) => check.length))
  const lines = findings.flatMap(({ check, status, message, hint }) => [
    `${MARKS[status]}  ${check.padEnd(width)}  ${message}`,
    ...(hint ? [`${' '.repeat(width + 8)}${hint}`] : []),
  ])
  return lines.join('\n')
}

export function addDoctor(program: Command): void {
  program
    .command('doctor')
    .description('check git, Node, the port, the clients and the state folder')
    .action(async (_: unknown, command: Command) => {
      const { checkUp } = await import('../checkup')
      await adoptLoginEnvironment('service')
      const findings = await checkUp(workspaceOf(command))
      const failed = findings.some(({ status }) => status === 'failed')
      print(command, { json: findings, text: inWords(findings), failed })
    })
}
