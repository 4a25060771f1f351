import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { Moment } from '../async/moment'
import { gitFields } from './run'

/** A repository's effective git settings at one moment. Keys are as git prints them: section and name in lower case. */
export class GitConfig {
  readonly #stamp: string
  readonly #present = Moment.ofOneTurn<string>()

  private constructor(
    private readonly values: Map<string, string>,
    private readonly files: string[],
  ) {
    this.#stamp = stampOf(files)
  }

  static async read(dir: string): Promise<GitConfig> {
    const fields = await gitFields(dir, ['config', '--list', '--show-origin', '-z'])
    const values = new Map<string, string>()
    const files = new Set([path.join(os.homedir(), '.gitconfig'), userGitFile('config')])
    for (let at = 0; at < fields.length; at += 2) {
      const [origin = '', setting = ''] = fields.slice(at, at + 2)
      // The host's own git switches hooks off, which would hide where the user keeps them.
      if (!origin.startsWith('file:') && setting.startsWith('core.hookspath\n')) continue
      if (origin.startsWith('file:')) files.add(path.resolve(dir, origin.slice('file:'.length)))
      const gap = setting.indexOf('\n')
      if (gap < 0) values.set(setting, 'true')
      else values.set(setting.slice(0, gap), setting.slice(gap + 1))
    }
    return new GitConfig(values, [...files])
  }

  get outdated(): boolean {
    return this.#present.get('', () => stampOf(this.files)) !== this.#stamp
  }

  get(key: string): string | undefined {
    return this.values.get(key)
  }

  isOn(key: string): boolean {
    return !/^(false|no|off|0|)$/i.test(this.get(key) ?? '')
  }

  /** A setting that names a file, with `~` filled in. */
  file(key: string): string | undefined {
    return this.get(key)?.replace(/^~(?=\/)/, () => os.homedir())
  }
}

export function userGitFile(name: string): string {
  return path.join(process.env.XDG_CONFIG_HOME || path.join(os.homedir(), '.config'), 'git', name)
}

function stampOf(files: string[]): string {
  return files
    .map((file) => fs.statSync(file, { throwIfNoEntry: false }))
    .map((stats) => `${stats?.ino}:${stats?.size}:${stats?.ctimeMs}`)
    .join()
}
