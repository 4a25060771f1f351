import path from 'node:path'
import { expect, test } from 'vitest'
import { messageOf } from '@shared/failure'
import { sandbox, writeFiles } from '../../testing/sandbox'
import { readSharingSettings } from './operator-settings'

const URL = 'postgres://swarm:pear-secret@db.invalid/swarm'

function read(text: string) {
  const { root } = sandbox()
  writeFiles(root, { 'settings.yaml': text })
  return readSharingSettings(path.join(root, 'settings.yaml'))
}

test('the address that is shown has no user, password or query', () => {
  expect(read(`\uFEFFdatabase: ${URL}?password=pear-secret\r\nmachine: Ada’s laptop\r\n`)).toMatchObject({
    address: 'db.invalid/swarm',
    machine: 'Ada-s-laptop',
  })
  expect(read('# nothing yet\n')).toBeUndefined()
})

test.each([
  URL,
  `database:${URL}`,
  `database:${URL}\nmachine: laptop`,
  `database = ${URL}`,
  `database: "${URL}`,
  `database: [${URL}]`,
  `databse: ${URL}`,
  `${URL}: database`,
  `database: ${URL}\ndatabase: ${URL}`,
  `machine: laptop\n\tdatabase: ${URL}`,
  'database: host=db.invalid password=pear-secret',
  'database: postgres://swarm:pear-secret #1@db.invalid/swarm',
  'database: postgres://swarm:pear-secret: 1@db.invalid/swarm',
  'password: pear-secret',
  'lease_seconds: pear-secret',
])('%j is refused without its password', (text) => {
  const attempt = Promise.resolve(text)
    .then(read)
    .then(() => '', messageOf)
  return expect(attempt).resolves.toMatch(/^(?!.*pear).+$/s)
})
