import path from 'node:path'
import { fileURLToPath } from 'node:url'

const here = path.dirname(fileURLToPath(import.meta.url))
// This file is three folders below the package's root, and a bundle that holds it is two.
const root = path.join(here, '..', '..', import.meta.url.endsWith('.ts') ? '..' : '')

/** A file that `resources/setup/syntax-bundle.mjs` writes. */
export function bundled(name: string): string {
  return path.join(root, 'out', 'syntax', name)
}
