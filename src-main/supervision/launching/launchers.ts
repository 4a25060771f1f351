import path from 'node:path'
import { Failure } from '@shared/failure'
import type { SettingsValues } from '../../base/workspace/settings-file'
import { ADAPTERS } from '../programs/adapters'
import type { Launcher } from '../programs/launcher'
import { json, serversOf } from '../programs/mcp-config'

function fromSettings(name: string, [program = '', ...args]: string[]): Launcher {
  return {
    name,
    title: name,
    program,
    plan(brief) {
      const file = path.join(brief.folder, 'mcp.json')
      // One pass, so that a task which itself says {mcp_config} stays as it is.
      const fill = (arg: string): string =>
        arg.replace(/\{(prompt|mcp_config)\}/g, (_, word) => (word === 'prompt' ? brief.task : file))
      return {
        args: [...args.map(fill), ...brief.furtherArgs],
        env: {
          SWARMDECK_MCP_CONFIG: file,
          SWARMDECK_TASK: brief.task,
          ...(brief.model && { SWARMDECK_MODEL: brief.model }),
        },
        files: { [file]: json({ mcpServers: Object.fromEntries(serversOf(brief)) }) },
      }
    },
  }
}

/** The launchers of the trusted settings, and then the built-in launchers that they do not replace. */
export function launchersOf({ launchers }: SettingsValues): Launcher[] {
  const own = Object.entries(launchers).map(([name, { command }]) => fromSettings(name, command))
  return [...own, ...ADAPTERS.filter(({ name }) => !Object.hasOwn(launchers, name))]
}

export function launcherNamed(name: string, settings: SettingsValues): Launcher {
  const all = launchersOf(settings)
  const launcher = all.find((candidate) => candidate.name === name)
  if (launcher) return launcher
  const names = all.map((known) => known.name).join(', ')
  const hint = `There are: ${names}. A launcher of swarmdeck.yaml counts once the operator has run "swarmdeck trust".`
  throw new Failure('unknown_launcher', `There is no launcher ${JSON.stringify(name)}.`, { hint })
}
