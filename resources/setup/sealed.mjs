// Runs a command where it has no network but loopback, and nothing of the user's: no home, no variables, no agent program.
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { findOnPath } from './find.mjs'
import { fail, succeeds } from './run.mjs'

const SYSTEM_FOLDERS = ['/usr/bin', '/bin', '/usr/sbin', '/sbin']
const MACHINE_SETTINGS = ['/etc/claude-code', '/etc/codex', '/etc/gemini-cli', '/etc/opencode']

// The shell stays as process 1, to collect orphans. When it ends, the kernel ends every process of the namespace.
const ENTER = `set -e
ip link set lo up
for folder in ${MACHINE_SETTINGS.join(' ')}; do
  if [ -d "$folder" ]; then mount -t tmpfs none "$folder"; fi
done
"$@"
exit`

/** Debian's packages that this machine lacks for `passesSealed`. */
export function missingForSeal() {
  const has = (program) => SYSTEM_FOLDERS.some((folder) => fs.existsSync(path.join(folder, program)))
  return [...(has('ip') ? [] : ['iproute2']), ...(has('unshare') && has('setpriv') ? [] : ['util-linux'])]
}

/** `programs` maps a name to its executable. Nothing else of that name is on the command's PATH. */
export function passesSealed(command, programs, variables) {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'swarmdeck-sealed-'))
  const [bin, home] = [path.join(scratch, 'bin'), path.join(scratch, 'home')]
  fs.mkdirSync(home)
  linkPrograms(bin, { git: findOnPath('git'), ...programs })

  const isRoot = process.getuid() === 0
  const asUser = isRoot ? [] : ['--user', '--map-current-user', '--keep-caps']
  const withoutCapabilities = isRoot ? [] : ['setpriv', '--inh-caps=-all', '--ambient-caps=-all']
  const enter = [...asUser, '--net', '--pid', '--mount-proc', '--kill-child', 'sh', '-c', ENTER, 'sh']
  const env = { ...variables, PATH: bin, SEALED_PATH: bin, HOME: home, LANG: 'C.UTF-8', SHELL: '/bin/bash' }
  const passes = (inner) => succeeds('unshare', [...enter, ...withoutCapabilities, ...inner], { env, stdio: 'inherit' })

  // Ctrl+C reaches the command too, and the scratch folder must still go afterwards.
  process.on('SIGINT', () => {})
  process.on('exit', () => fs.rmSync(scratch, { recursive: true, force: true }))
  if (!passes(['true'])) fail('no network namespace could be made. Run this as root, or allow user namespaces.')
  return passes(command)
}

/** The system's folders may hold an agent program too, so the PATH is one folder of links. */
function linkPrograms(bin, programs) {
  const system = SYSTEM_FOLDERS.filter((folder) => fs.existsSync(folder)).flatMap((folder) =>
    fs.readdirSync(folder).map((name) => [name, path.join(folder, name)]),
  )
  fs.mkdirSync(bin)
  for (const [name, file] of new Map([...system, ...Object.entries(programs)]))
    fs.symlinkSync(file, path.join(bin, name))
}

/** Throws unless this process was started by `passesSealed`. */
export function assertSealed() {
  const hasNetwork = Object.values(os.networkInterfaces()).some((addresses) =>
    addresses.some(({ internal }) => !internal),
  )
  if (hasNetwork || process.env.PATH !== process.env.SEALED_PATH)
    throw new Error('Agent programs run only with loopback alone and a PATH of their own. Use "npm run test:agents".')
}
