import type { OverlapPair } from '@shared/api/overlaps'
import type { SessionView } from '@shared/sessions'
import { expect, test } from 'vitest'
import { buildTree, treeRows } from './tree'

function session(agent: string, ...paths: string[]): SessionView {
  return {
    session: agent,
    agent,
    state: 'active',
    title: '',
    task: '',
    paths,
    claims: [],
    changed: [],
    started_at: 0,
    active_at: 0,
  }
}

test('overlaps come first, lone folders are joined, and each takes the highest level below it', () => {
  const meets = [
    { path: 'src/auth/token.ts', level: 'conflict' },
    { path: 'README.md', level: 'same_file' },
  ]
  const side = (agent: string) => ({ session: agent, agent, title: '', meets })
  const pair: OverlapPair = { level: 'conflict', sides: [side('bo'), side('cy')] }
  const sessions = [
    session('bo', 'README.md', 'src/auth/token.ts', 'src/auth/keys.ts'),
    session('cy', 'src/auth/token.ts', 'README.md'),
  ]
  const rows = treeRows(buildTree(sessions, [pair]), () => true)
  expect(rows.map(({ node, depth }) => [depth, node.name, node.level])).toEqual([
    [0, 'src/auth', 'conflict'],
    [1, 'token.ts', 'conflict'],
    [1, 'keys.ts', undefined],
    [0, 'README.md', 'same_file'],
  ])
})
