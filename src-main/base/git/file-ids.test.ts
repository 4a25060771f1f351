import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { eventually, sandbox } from '../../testing/sandbox'
import { rawBlobId } from './file-ids'

test('an edit that keeps the size and the modification time gives a new id', async () => {
  const repo = sandbox().repo('repo', { 'a.txt': 'one' })
  const file = path.join(repo.dir, 'a.txt')
  const id = () => rawBlobId('sha1', file, fs.statSync(file))
  fs.utimesSync(file, 1000, 1000)
  await eventually(() => Date.now() - fs.statSync(file).ctimeMs > 50)
  expect(id()).toBe(repo.git('hash-object', 'a.txt'))
  fs.writeFileSync(file, 'two')
  fs.utimesSync(file, 1000, 1000)
  expect(id()).toBe(repo.git('hash-object', 'a.txt'))
})
