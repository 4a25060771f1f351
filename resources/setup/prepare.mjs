// npm runs this before it packs, and in its clone of a git URL.
import fs from 'node:fs'
import path from 'node:path'
import { ensureBuilt } from './project.mjs'
import { fail, root } from './run.mjs'

// With --global, npm prepares its clone globally too: it fetches no build tools, and links to a folder that it then deletes.
if (!fs.existsSync(path.join(root, 'node_modules', 'electron-vite'))) {
  fail(
    'the build tools are not installed. In a checkout, run "npm ci" first. From a git URL, npm cannot build with --global: run "npm pack git+URL", and install the tarball that it makes.',
  )
}
ensureBuilt()
