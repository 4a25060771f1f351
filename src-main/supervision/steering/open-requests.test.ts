import { expect, test } from 'vitest'
import { testHost } from '../../testing/host'
import { OpenRequests } from './open-requests'
import { Permissions } from './permissions'

const OPERATOR = { actor: 'operator' }

test('keys are typed once, at a settled dialog, and never at that of a later request', async () => {
  const { core } = await testHost()
  const permissions = new Permissions(core.store, core.events)
  const requests = new OpenRequests(permissions)
  const ask = (command: string) => {
    const tool = { kind: 'command', name: 'shell', command } as const
    return requests.add(
      { kind: 'permission_asked', tool, keys: { allow: 'y', deny: 'n' } },
      'ada',
      undefined,
      OPERATOR,
    )!
  }
  const allow = (request: ReturnType<typeof ask>) => {
    permissions.answer(request.view.permission, 'allow', undefined, OPERATOR)
    return request.verdict
  }

  await allow(ask('ls'))
  expect([requests.look(false, false), requests.look(true, false)]).toEqual([undefined, undefined])
  expect([requests.look(true, true)?.keys, requests.look(true, true)]).toEqual(['y', undefined])

  await allow(ask('ls'))
  ask('rm notes')
  expect(requests.look(true, true)).toBeUndefined()

  // Its dialog is answered in the terminal.
  requests.look(false, false)
  expect(permissions.list()).toHaveLength(1)
  requests.look(false, false)
  expect(permissions.list()).toEqual([])
})
