import path from 'node:path'
import { expect, test } from 'vitest'
import plugin from './lint-layers.mjs'
import { root } from './run.mjs'

function complaints(file, specifier) {
  const messages = []
  const context = { filename: path.join(root, file), report: ({ message }) => messages.push(message) }
  plugin.rules.imports.create(context).ImportDeclaration({ source: { value: specifier } })
  return messages
}

test.each([
  ['src-main/base/git/run.ts', '../calls/call', /only from rows below/],
  ['src-main/entry/endpoint/http.ts', '../operator/socket', /only from rows below/],
  ['src-main/landing/queue/queue.ts', '../../entry/tools/tool', /only from rows below/],
  ['src-main/host/start.ts', '../testing/sandbox', /testing has no row/],
  ['src-main/base/new/thing.ts', '../git/run', /new has no row/],
  ['src-main/host/start.ts', 'electron', /Only src-main\/start\/desktop/],
  ['src-renderer/app.tsx', '../src-main/base/git/run', /may not import from src-main/],
  ['src-renderer/views/new/view.tsx', '../calls/call-list', /only from rows below/],
  ['src-renderer/entities/session/work.tsx', '../changeset/tabs', /only from rows below/],
  ['src-renderer/api/hooks.ts', '../ui/toast', /only from rows below/],
  ['src-shared/ids.ts', 'node:crypto', /runs in a browser/],
])('%s may not import %s', (file, specifier, message) => {
  expect(complaints(file, specifier)).toEqual([expect.stringMatching(message)])
})

test.each([
  ['src-main/start/desktop/main.ts', 'electron'],
  ['src-main/landing/queue/queue.ts', '../build/merge'],
  ['src-main/landing/queue/queue.ts', '../../base/git/run'],
  ['src-main/base/sync/remotes.ts', '../git/run'],
  ['src-renderer/app.tsx', '@shared/failure'],
  ['src-renderer/views/new/view.tsx', '../view'],
])('%s may import %s', (file, specifier) => {
  expect(complaints(file, specifier)).toEqual([])
})
