import { expect, test } from 'vitest'
import { ADAPTERS } from './adapters'

test.each([
  ['claude', ['────', '!  ', '────', '', '  ! for shell mode']],
  ['codex', ['!', '────', '  a model', '  a conversation', '        Shell mode · 1 warning']],
  ['opencode', ['  ┃  Shell', '  ╹▀▀▀', '   /work      esc exit shell mode']],
])('the shell mode of %s takes no text, but words about it higher up do not matter', (program, screen) => {
  const adapter = ADAPTERS.find(({ name }) => name === program)
  expect(adapter.dialogOn(screen)).toContain('Shell mode')
  expect(adapter.dialogOn([...screen, 'An answer', 'Its input', 'Its status'])).toBeUndefined()
})
