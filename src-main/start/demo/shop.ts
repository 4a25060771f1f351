import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { isWithin } from '@shared/paths'
import { gitText } from '../../base/git/run'
import { ownProgram } from '../../host/installation'

// Bundled as text, so that every kind of installation has them.
const FILES = import.meta.glob<string>('./**', {
  base: '../../../resources/demo-shop',
  query: '?raw',
  import: 'default',
  eager: true,
})

/** Oldest first, a week apart. Each commit adds these paths, and files that come together count as related. */
const HISTORY: readonly [subject: string, ...paths: string[]][] = [
  ['Start the shop', 'README.md', 'CODEOWNERS'],
  ['Add a theme', 'web'],
  ['List the products', 'src/catalog'],
  ['Search the products', 'src/search'],
  ['Format prices', 'src/locale'],
  ['Add the cart', 'src/cart'],
  ['Watch the stock', 'src/stock'],
  ['Charge for shipping', 'src/checkout'],
  ['Sign customers in with tokens', 'src/auth'],
  ['Write invoices with tax', 'src/billing'],
  ['Send receipts', 'src/mail'],
  ['Serve products over the API', 'src/api/products.ts'],
  ['Serve orders over the API', 'src/api/orders.ts'],
  ['Let customers rate products', 'src/reviews'],
  ['Accept coupons', 'src/coupons'],
  ['Explain returns', 'docs'],
  ['Check imports after every land', 'scripts', 'swarmdeck.yaml'],
]
const WEEK_S = 7 * 24 * 3600

// The user's own git settings must not sign, convert or ignore anything here. An alias finds `sh` on every platform.
const CONFIG = `[user]
name = Shop team
email = team@shop.invalid
[commit]
gpgSign = false
[core]
autocrlf = false
excludesFile =
[alias]
check = !sh scripts/check.sh
watch = !sh scripts/watch.sh
`

/** The shop's launcher is an alias, since a launcher of the settings cannot set a variable. */
function agentAlias(): string {
  const { command, args, env } = ownProgram('demo-agent')
  const words = [command, ...args].map((word) => `'${word.replaceAll("'", "'\\''")}'`)
  return `!${[...Object.entries(env).map(([name, value]) => `${name}=${value}`), ...words].join(' ')}`
}

function writeFiles(root: string, paths: readonly string[]): void {
  for (const [key, content] of Object.entries(FILES)) {
    const name = path.posix.normalize(key)
    if (!paths.some((wanted) => isWithin(name, wanted))) continue
    fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true })
    fs.writeFileSync(path.join(root, name), content.replaceAll('\r\n', '\n'))
  }
}

/** Makes the shop's repository, alone in a new scratch folder, and returns its root. */
export async function makeShop(): Promise<string> {
  const root = path.join(fs.realpathSync.native(fs.mkdtempSync(path.join(os.tmpdir(), 'swarmdeck-demo-'))), 'shop')
  fs.mkdirSync(root)
  await gitText(root, ['init', '--quiet', '--template=', '--initial-branch=main'])
  fs.appendFileSync(path.join(root, '.git', 'config'), CONFIG)
  await gitText(root, ['config', 'alias.agent', agentAlias()])
  for (const [index, [subject, ...paths]] of HISTORY.entries()) {
    const date = `${Math.floor(Date.now() / 1000) - (HISTORY.length - index) * WEEK_S} +0000`
    writeFiles(root, paths)
    await gitText(root, ['add', '--all'])
    await gitText(root, ['commit', '--quiet', '--message', subject], {
      env: { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date },
    })
  }
  return root
}
