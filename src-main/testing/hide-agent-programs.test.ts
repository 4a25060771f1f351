import path from 'node:path'
import { expect, test } from 'vitest'
import which from 'which'
import { loginShellVariables } from '../base/process/login-shell'
import { ADAPTERS } from '../supervision/programs/adapters'
import { withoutAgentPrograms } from './hide-agent-programs'
import { sandbox, writePrograms } from './sandbox'

const found = (names: string[], searchPath?: string) =>
  names.filter((name) => which.sync(name, { path: searchPath, nothrow: true }))
const programs = ADAPTERS.map(({ program }) => program)

test('an agent program is hidden, and its neighbours are not', () => {
  const { root } = sandbox()
  const all = [...programs, 'neighbour']
  const bin = writePrograms(path.join(root, 'bin'), Object.fromEntries(all.map((name) => [name, ''])))
  expect(found(all, bin)).toEqual(all)
  expect(found(all, withoutAgentPrograms(bin, root))).toEqual(['neighbour'])
})

test('no test finds an agent program of this machine, even through the login shell', async () => {
  sandbox()
  expect(found(programs)).toEqual([])
  expect((await loginShellVariables()).PATH).toBe(process.env.PATH)
})
