import fc from 'fast-check'
import { expect, test } from 'vitest'
import { compareUrl, pageOf, parseRemoteAddress } from './remote-address'

test.each([
  'git@github.com:acme/shop.git',
  'github.com:/acme/shop',
  'ssh://git@github.com:22/acme/shop.git/',
  'ssh://git@ssh.github.com:443/acme/shop.git',
  'https://GitHub.com/acme/shop/',
  'https://me:pa/ss@github.com/acme/shop.git',
  'https://me:p@ss@github.com/acme/shop.git?token=abc',
])('%s is the same repository as the others', (url) => {
  expect(parseRemoteAddress(url, '/')).toMatchObject({ host: 'github.com', path: 'acme/shop' })
})

test.each([
  ['git@github.com:acme/shop.git', 'https://github.com/acme/shop/compare/v%231...swarmdeck/x?expand=1'],
  ['https://oauth2:t@gitlab.example:8443/a/b/c.git', 'https://gitlab.example:8443/a/b/c/-/compare/v%231...swarmdeck/x'],
  [
    'git@bitbucket.org:acme/shop.git',
    'https://bitbucket.org/acme/shop/pull-requests/new?source=swarmdeck/x&dest=v%231',
  ],
  ...['github-work', 'github.com-work', 'work.github.com', 'github.com.work'].map(
    (alias) => [`git@${alias}:acme/shop`, undefined] as const,
  ),
  ['../shop.git', undefined],
  ['file:///srv/shop.git', undefined],
])('the compare address of %s', (url, expected) => {
  const page = pageOf(parseRemoteAddress(url, '/'))
  expect(page && compareUrl(page, 'v#1', 'swarmdeck/x')).toBe(expected)
})

test.each([
  ['git@github-work:acme/shop.git', 'https://github.com/', 'https://github.com/acme/shop'],
  ['git@work:acme/shop.git', 'https://code.example/git', 'https://code.example/git/acme/shop'],
  ['http://10.0.0.2/git/acme/shop.git', 'https://code.example/git/', 'https://code.example/git/acme/shop'],
])('%s has its pages at the site that the settings name', (url, named, expected) => {
  expect(compareUrl(pageOf(parseRemoteAddress(url, '/'), named)!, 'a', 'b')).toBe(`${expected}/compare/a...b?expand=1`)
})

test('any text is an address, and no password stays in one', () => {
  const text = fc.string({
    unit: fc.constantFrom('a', '1', ':', '@', '/', '?', '#', '[', ']', '%', ' ', '.git', '://'),
  })
  const password = fc.string({ unit: fc.constantFrom('a', '1', ':', '@', '%2F', '!') })
  const property = fc.property(text, password, (anything, more) => {
    expect(parseRemoteAddress(anything, '/').path).toBeTypeOf('string')
    const address = parseRemoteAddress(`https://me:secret${more}@git.example/${anything}`, '/')
    expect(JSON.stringify(address)).not.toContain('secret')
  })
  fc.assert(property, { seed: 1, numRuns: 1000 })
})
