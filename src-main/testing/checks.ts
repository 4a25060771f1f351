import fs from 'node:fs'
import path from 'node:path'

/** A `swarmdeck.yaml` whose one check, `test`, is a shell script. Each run first adds a line to `runs` in the home folder. */
export function checkSettings(script: string, options = 'gate: true', more = '') {
  const command = JSON.stringify(['sh', '-c', `echo >> "$HOME/runs"; ${script}`])
  return { 'swarmdeck.yaml': `checks:\n  - { name: test, command: ${command}, ${options} }\n${more}` }
}

export const NOT_BROKEN = '! grep -r BROKEN src'
/** Holds a check until `letChecksGo`. */
export const HELD = 'until test -e "$HOME/go"; do sleep 0.02; done'

export function letChecksGo() {
  fs.writeFileSync(path.join(process.env.HOME!, 'go'), '')
}

/** The number of lines in a file of the home folder. */
export function counted(name = 'runs') {
  const file = path.join(process.env.HOME!, name)
  return fs.existsSync(file) ? fs.readFileSync(file, 'utf8').split('\n').length - 1 : 0
}
