import { execFileSync } from 'node:child_process'
import { parse } from 'smol-toml'
import { expect, test } from 'vitest'
import { BRIEF_TOKEN, briefIn } from '../../testing/brief'
import { sandbox } from '../../testing/sandbox'
import { ADAPTERS } from '../programs/adapters'
import { CLIENTS, clientNamed, setupOf } from './setups'

const ROOT = '/home/me/My "Projects" (old)/it\'s $here'
const RELAY = { command: '/usr/bin/node', args: ['/opt/cli.js', 'mcp', '--workspace', ROOT], env: { HOME_OF: ROOT } }

test.each(ADAPTERS.flatMap((launcher) => [false, true].map((unattended) => ({ ...launcher, unattended }))))(
  '$name (unattended: $unattended) gets its servers with no token in its arguments, and a task that is no option',
  (launcher) => {
    const { args, env, files } = launcher.plan(briefIn(sandbox().root, { unattended: launcher.unattended }))
    expect(args.join(' ')).not.toContain(BRIEF_TOKEN)
    expect(JSON.stringify([env, files])).toMatch(/docs-server/)
    expect(JSON.stringify([env, files])).toMatch(/127\.0\.0\.1:4000/)
    expect(args.slice(-2).join(' ')).toMatch(/(^-- |--prompt[\w-]*=)--help me/)
  },
)

test.each(CLIENTS)('the set-up of $name keeps an awkward workspace path', (client) => {
  const { file, config } = setupOf(client, RELAY)
  const parsed = file.endsWith('.toml') ? parse(config) : JSON.parse(config)
  expect(JSON.stringify(parsed)).toContain(JSON.stringify(['--workspace', ROOT]).slice(1, -1))
})

test('a set-up command comes through a shell as it was meant', () => {
  const { command } = setupOf(clientNamed('Codex'), RELAY)
  const words = execFileSync('sh', ['-c', `printf '%s\\n' ${command}`], { encoding: 'utf8' })
    .trimEnd()
    .split('\n')
  expect(words.slice(4)).toEqual(['--env', `HOME_OF=${ROOT}`, '--', RELAY.command, ...RELAY.args])
})
