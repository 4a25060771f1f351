import { expect, test } from 'vitest'
import { testHost } from '../../testing/host'
import { startInWorktree } from '../../testing/worktree'

type Files = Record<string, string | null>
/** What there is, what ada changes, what bo changes, and the name that breaks. */
type Case = [base: Files, ada: Files, bo: Files, name?: string]

const ts = (name: string, parameters = 'a: string') => `export function ${name}(${parameters}) {}\n`
const RENAME = [{ 'price.ts': ts('get') }, { 'price.ts': ts('read') }] as const
const MORE = (parameters: string) => [{ 'price.ts': ts('get') }, { 'price.ts': ts('get', parameters) }] as const
const cart = (text: string) => ({ 'cart.ts': `${text}\n` })
const CALL = cart("import { get } from './price'\nget('1')")
const BARREL = { 'lib/price.ts': ts('get'), 'lib/index.ts': "export * from './price'\n" }
const VIA_BARREL = cart("import { get } from './lib'\nget('1')")

const py = (name: string, parameters = 'a') => ({ 'shop/price.py': `def ${name}(${parameters}):\n    pass\n` })
const PACKAGE = { 'shop/__init__.py': 'from .price import get\n', ...py('get') }
const user = (text: string) => ({ 'shop/cart.py': `${text}\n` })

const go = (name: string, parameters = 'a int') => ({ 'price/a.go': `package price\nfunc ${name}(${parameters}) {}\n` })
const MODULE = { 'go.mod': 'module example.test/shop\n', ...go('Get') }
const GO_CALL = { 'main.go': 'package main\nimport "example.test/shop/price"\nfunc main() { price.Get(1) }\n' }

const rs = (name: string, parameters = 'a: u8') => ({ 'src/price.rs': `pub fn ${name}(${parameters}) {}\n` })
const CRATE = { 'src/lib.rs': 'mod cart;\nmod price;\n', ...rs('get') }

const javaWith = (members: string) => ({ 'src/shop/Price.java': `package shop;\npublic class Price { ${members} }\n` })
const java = (method: string) => javaWith(`public void ${method} {}`)
const javaUser = (value: string) => ({ 'src/shop/Cart.java': `package shop;\nclass Cart { Object a = ${value}; }\n` })
const JAVA_CALL = { 'src/shop/Cart.java': 'package shop;\nclass Cart { void f(Price p) { p.get(1); } }\n' }

const CASES: Record<string, Case> = {
  rename: [...RENAME, CALL, 'get'],
  alias: [...RENAME, cart("import { get as g } from './price.js'\ng('1')"), 'get'],
  namespace: [...RENAME, cart("import * as price from './price'\nprice.get('1')"), 'get'],
  deletion: [RENAME[0], { 'price.ts': null }, CALL, 'get'],
  hidden: [RENAME[0], { 'price.ts': 'function get(a: string) {}\n' }, CALL, 'get'],
  type: [{ 'price.ts': 'export type A = 1\n' }, { 'price.ts': '' }, cart("import type { A } from './price'"), 'A'],
  parameter: [...MORE('a: string, b: number'), CALL, 'get'],
  secondCall: [{ ...RENAME[0], ...CALL }, RENAME[1], cart("import { get } from './price'\nget('1')\nget('2')"), 'get'],
  ownFile: [...RENAME, { 'price.ts': `${ts('get')}\n\nexport const one = get('1')\n` }, 'get'],
  barrel: [BARREL, { 'lib/price.ts': ts('read') }, VIA_BARREL, 'get'],
  commonJs: [
    { 'price.js': 'function get() {}\nmodule.exports = { get }\n' },
    { 'price.js': 'function read() {}\nmodule.exports = { read }\n' },
    { 'cart.js': "const { get } = require('./price')\n" },
    'get',
  ],
  otherModule: [{ ...RENAME[0], 'cache.ts': ts('get') }, RENAME[1], cart("import { get } from './cache'\nget('1')")],
  fromPackage: [...RENAME, cart("import { get } from 'price'\nget('1')")],
  method: [...RENAME, cart("new Map().get('1') // get\nconst text = 'get'")],
  shadowed: [
    { ...RENAME[0], ...CALL },
    RENAME[1],
    cart("import { get } from './price'\nget('1')\nfunction f(get: () => void) { get() }"),
  ],
  oldLine: [{ ...RENAME[0], ...CALL }, RENAME[1], cart("import { get } from './price'\nget('1')\nconst other = 1")],
  optional: [...MORE('a: string, b?: number, c = 1, ...d: string[]'), CALL],
  spread: [...MORE('a: string, b: number'), cart("import { get } from './price'\nget(...['1'])")],
  keptAlias: [RENAME[0], { 'price.ts': `${ts('read')}export { read as get }\n` }, CALL],
  halfTyped: [RENAME[0], { 'price.ts': 'export function ge(' }, CALL],
  toFolder: [RENAME[0], { 'price.ts': null, 'price/index.ts': ts('get') }, CALL],
  movedBehindBarrel: [
    BARREL,
    { 'lib/price.ts': '', 'lib/money.ts': ts('get'), 'lib/index.ts': "export * from './money'\n" },
    VIA_BARREL,
  ],

  python: [PACKAGE, py('read'), user('from shop.price import get'), 'get'],
  pythonModule: [PACKAGE, py('read'), user('from . import price\nprice.get(1)'), 'get'],
  pythonPackage: [PACKAGE, py('get', 'a, *, b'), user('import shop\nshop.get(1)'), 'get'],
  pythonNamed: [PACKAGE, py('get', 'a, b'), user('from .price import get\nget(1, b=2)')],
  pythonDefault: [PACKAGE, py('get', 'a, b=None, **c'), user('from .price import get\nget(1)')],
  pythonMethod: [PACKAGE, py('read'), user('import price\n{}.get(1)\nprice.get(1)')],

  go: [MODULE, go('Read'), GO_CALL, 'Get'],
  goParameter: [MODULE, go('Get', 'a, b int'), { 'price/b.go': 'package price\nfunc f() { Get(1) }\n' }, 'Get'],
  goNoLastLineEnd: [MODULE, { 'price/a.go': 'package price\ntype A struct{}' }, GO_CALL, 'Get'],
  goMoved: [MODULE, { 'price/a.go': 'package price\n', 'price/b.go': 'package price\nfunc Get(a int) {}\n' }, GO_CALL],
  goMethod: [MODULE, go('Read'), { 'price/b.go': 'package price\nfunc f(c C) { c.Get(1) }\n' }],

  rust: [CRATE, rs('read'), { 'src/cart.rs': 'use crate::price::{get as g};\n' }, 'get'],
  rustPath: [CRATE, rs('get', 'a: u8, b: u8'), { 'src/cart.rs': 'fn f() { super::price::get(1); }\n' }, 'get'],
  rustMethod: [CRATE, rs('read'), { 'src/cart.rs': 'use crate::price;\nfn f(m: M) { m.get(1); }\n' }],

  java: [java('get(int a)'), java('read(int a)'), JAVA_CALL, 'get'],
  javaParameter: [java('get(int a)'), java('get(int a, int b)'), JAVA_CALL, 'get'],
  javaOverload: [java('get(int a)'), java('get(int a) {} void get(int a, int b)'), JAVA_CALL],
  javaConstant: [javaWith('static int MAX = 1;'), javaWith('static int TOP = 1;'), javaUser('Price.MAX'), 'MAX'],
  javaConstructor: [javaWith(''), javaWith('Price(int a) {}'), javaUser('new Price()'), 'Price'],
  javaSecondConstructor: [javaWith('Price() {}'), javaWith('Price() {} Price(int a) {}'), javaUser('new Price()')],
  javaOtherClass: [
    java('get(int a)'),
    java('read(int a)'),
    { 'src/shop/Cart.java': 'package shop;\nclass Cart { void f(List p) { p.get(1); } }\n' },
  ],
}

/** One side of every case, each in a folder of its own. */
function inFolders(side: 0 | 1 | 2) {
  return Object.entries(CASES).flatMap(([folder, sides]) =>
    Object.entries(sides[side]).map(([file, text]) => [`${folder}/${file}`, text] as const),
  )
}

test('a name breaks where a new line surely uses it, and nowhere else, as both sides see it', async () => {
  const host = await testHost({ files: Object.fromEntries(inFolders(0)) })
  const agents = await host.agents('ada', 'bo')
  for (const [index, agent] of agents.entries()) {
    const tree = await startInWorktree(agent, agent.name)
    const files = inFolders(index === 0 ? 1 : 2)
    tree.write(Object.fromEntries(files.filter(([, text]) => text !== null)))
    for (const [file] of files.filter(([, text]) => text === null)) tree.git('rm', '--quiet', file)
    const changed = async () => (await host.operator.request('sessions.list', { agent: agent.name }))[0].changed
    await expect.poll(changed).toHaveLength(files.length)
  }
  const expected = Object.entries(CASES).flatMap(([folder, [, , , name]]) => (name ? [[folder, name]] : []))
  const { pairs } = await host.operator.request('overlaps.list', {})
  for (const { agent, meets } of pairs[0].sides) {
    const breaks = meets.filter(({ level }) => level === 'breaks')
    expect(Object.fromEntries(breaks.map(({ path, name }) => [path.split('/')[0], name]))).toEqual(
      Object.fromEntries(expected),
    )
    expect(new Set(breaks.map(({ changed_by }) => changed_by))).toEqual(new Set([agent === 'ada' ? 'me' : 'them']))
  }
})
