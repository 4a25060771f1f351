import { execFileSync } from 'node:child_process'
import fc from 'fast-check'
import { describe, expect, onTestFinished, test } from 'vitest'
import { Repository } from '../../base/git/repository'
import { sandbox } from '../../testing/sandbox'
import { codeownersOf, parseCodeowners } from './codeowners'
import { isOwnersFile, ownersOf } from './owners'
import { parseOwnersFile } from './owners-file'

function ownersIn(files: Record<string, string | Buffer>) {
  const repo = sandbox().repo('shop', files)
  const repository = new Repository(repo.dir)
  onTestFinished(() => repository.objects.release())
  const first = repo.head()
  return { repo, of: (file: string, commit: string | null = first) => ownersOf(repository, commit, file) }
}

describe('OWNERS', () => {
  test('owners are the union up the tree, until noparent', async () => {
    const { of } = ownersIn({
      OWNERS: 'rhea\n',
      'src/OWNERS': '# The core\n@ada # on leave\n\nrhea\nper-file *.md=bo\nfile://lib/OWNERS\n',
      'src/pay/OWNERS': 'cy\nset noparent\n',
      'docs/OWNERS': 'noparent\n',
      'lib/OWNERS/notes.txt': 'eve\n',
    })
    expect(await of('README')).toEqual(['rhea'])
    expect(await of('src/not/yet/there.ts')).toEqual(['ada', 'rhea'])
    expect(await of('src/pay/card.ts')).toEqual(['cy'])
    expect(await of('docs/a.md')).toEqual([])
    expect(await of('lib/a.ts')).toEqual(['rhea'])
  })

  test('owners are those of the commit asked about', async () => {
    const { repo, of } = ownersIn({ OWNERS: 'rhea\n' })
    const later = repo.commit({ OWNERS: 'ada\n' })
    expect([await of('a'), await of('a', later), await of('a', null)]).toEqual([['rhea'], ['ada'], []])
  })

  test('a file reads the same however an editor saved it', async () => {
    const saved = {
      bom: '\ufeffada\nbo\n',
      crlf: 'ada\r\nbo\r\n',
      cr: 'ada\rbo',
      spaces: '\tada \u00a0\n\n  bo',
      utf16: Buffer.from('\ufeffada\r\nbo\r\n', 'utf16le'),
      latin1: Buffer.from('# Zo\u00eb\nada\nbo\n', 'latin1'),
    }
    const { of } = ownersIn(Object.fromEntries(Object.entries(saved).map(([way, text]) => [`${way}/OWNERS`, text])))
    for (const way of Object.keys(saved)) expect(await of(`${way}/a`), way).toEqual(['ada', 'bo'])
  })

  test('a huge file is refused by name', async () => {
    const { of } = ownersIn({ 'src/OWNERS': 'ada\n'.repeat(1 << 20) })
    await expect(of('src/a')).rejects.toThrow('src/OWNERS is larger than')
  })

  test('any names survive comments, blanks and an @', () => {
    const name = fc.stringMatching(/^[A-Za-z0-9._-]{1,12}$/).filter((one) => !/^noparent$/i.test(one))
    const line = fc.tuple(fc.constantFrom('', ' ', '@', '\n# x\n'), name, fc.constantFrom('', '\t', ' # noparent'))
    const property = fc.property(fc.array(line), (lines) => {
      const file = parseOwnersFile(lines.map((parts) => parts.join('')).join('\n'))
      expect(file).toEqual({ names: lines.map((parts) => parts[1]), noParent: false })
    })
    fc.assert(property, { seed: 1 })
  })
})

describe('CODEOWNERS', () => {
  const matches = (pattern: string, file: string) => codeownersOf(parseCodeowners(`${pattern} @ada`), file).length > 0

  test('the first location counts, and in it the last rule that matches', async () => {
    const { of } = ownersIn({
      '.github/CODEOWNERS': '* @rhea\r\n*.ts @ada @acme/web # types\r\n/vendor/\r\n!a.ts @eve\r\n',
      CODEOWNERS: '* @eve\n',
      'pay/OWNERS': 'cy\n',
      'keys/OWNERS': 'noparent\ndee\n',
    })
    expect(await of('src/a.ts')).toEqual(['ada', 'acme/web'])
    expect(await of('vendor/a.ts')).toEqual([])
    expect(await of('pay/a.md')).toEqual(['cy', 'rhea'])
    expect(await of('keys/a.md')).toEqual(['dee'])
  })

  test("each of GitLab's sections names its own owners", async () => {
    const lines = ['* @rhea', '[Manual] @bo # writers', 'docs/', 'docs/api/ @ada', '!*.png', '']
    lines.push('^[Core code][2] @cy @dee', 'src/*', '[MANUAL]', '/docs/old/', '/NOTES @eve')
    const { of } = ownersIn({ CODEOWNERS: `\ufeff${lines.join('\r\n')}` })
    const files = ['docs/a.md', 'web/docs/api/a', 'docs/a.png', 'docs/old/a', 'docs/src/a', 'src/deep/a', 'NOTES']
    const owners = await Promise.all(files.map(async (file) => (await of(file)).join(' ')))
    expect(owners).toEqual(['rhea bo', 'rhea ada', 'rhea', 'rhea', 'rhea bo cy dee', 'rhea', 'rhea eve'])
  })

  test("the file in .gitlab is read by GitLab's rules with no section too", async () => {
    const { of } = ownersIn({ '.gitlab/CODEOWNERS': '* @rhea\n!*.lock\n' })
    expect([await of('a.ts'), await of('a.lock')]).toEqual([['rhea'], []])
  })

  test.each([
    ['[id]/', '[id]/page.tsx', true],
    ['docs/*', 'docs/a.md', true],
    ['docs/*', 'docs/deep/a.md', false],
    ['apps/', 'web/apps/a/b', true],
    ['apps/', 'apps', false],
    ['/apps/', 'web/apps/a', false],
    ['**/logs', 'a/b/logs/c', true],
    ['my\\ files/', 'my files/a', true],
    ['app/[id]/', 'app/[id]/page.tsx', true],
    ['*.TS', 'a.ts', false],
    [`${'*a'.repeat(40)}b`, 'a'.repeat(200), false],
  ])('%s on %s: %s', (pattern, file, expected) => {
    expect(matches(pattern, file)).toBe(expected)
  })

  test('patterns otherwise match as git matches ignore rules', () => {
    const repo = sandbox().repo('shop')
    const globs = fc.array(fc.constantFrom('a', 'b', 'a*', '*b', '?', '**'), { minLength: 1, maxLength: 3 })
    const slash = fc.constantFrom('', '/')
    const file = fc.array(fc.constantFrom('a', 'b', 'ab', 'c'), { minLength: 1, maxLength: 4 })
    const property = fc.property(slash, globs, slash, fc.array(file, { minLength: 20 }), (start, parts, end, names) => {
      const pattern = `${start}${parts.join('/')}${end}`
      const files = names.map((one) => one.join('/'))
      repo.write({ '.git/info/exclude': `${pattern}\n!always\nalways\n` })
      const input = [...files, 'always'].join('\n')
      const ignored = execFileSync('git', ['check-ignore', '--stdin'], { cwd: repo.dir, input, encoding: 'utf8' })
      expect(files.filter((one) => matches(pattern, one))).toEqual(ignored.split('\n').slice(0, -2))
    })
    fc.assert(property, { seed: 1, numRuns: 80 })
  })
})

test('owners files are known by name', () => {
  const paths = ['OWNERS', 'a/OWNERS', '.github/CODEOWNERS', 'a/HOMEOWNERS', 'OWNERS/a']
  expect(paths.map(isOwnersFile)).toEqual([true, true, true, false, false])
})
