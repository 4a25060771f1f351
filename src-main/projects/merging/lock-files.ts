import path from 'node:path'

/** Each command writes the file anew from its manifest, and keeps the versions that it can. */
const COMMANDS = new Map([
  ['package-lock.json', 'npm install --package-lock-only'],
  ['npm-shrinkwrap.json', 'npm install --package-lock-only'],
  ['pnpm-lock.yaml', 'pnpm install --lockfile-only'],
  ['yarn.lock', 'yarn install'],
  ['Cargo.lock', 'cargo update --workspace'],
  ['uv.lock', 'uv lock'],
  ['go.sum', 'go mod tidy'],
  ['go.work.sum', 'go work sync'],
])

/** The command that regenerates a lock file. Nothing for any other file. */
export function regeneratedBy(file: string): string | undefined {
  return COMMANDS.get(path.posix.basename(file))
}
