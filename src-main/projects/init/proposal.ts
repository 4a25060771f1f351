import type { Proposal } from '@shared/api/settings'
import { commandLine } from '@shared/command-line'
import { ROOT } from '../../base/workspace/project'
import type { Targets } from '../../coordination/targets'
import { type Survey, survey } from './survey'

const SETUP = '# Installs what the project needs, in each new worktree and before the gate.'
const COPY = '# Files that git ignores. Each worktree gets a copy from your checkout, which its agent can read.'

/** The settings that fit the workspace, with what each is for. */
export async function proposeSettings(targets: Targets): Promise<Proposal> {
  const surveys: Survey[] = []
  for (const project of targets.projects()) surveys.push(await survey(targets, project))
  return {
    text: settingsText(surveys),
    runs_commands: surveys.some(({ setup, gate }) => setup ?? gate),
    notes: surveys.flatMap(({ project, gate, problem = 'No test or build command was found in its last commit.' }) =>
      gate ? [] : [`${project === ROOT ? 'The project' : `"${project}"`} gets no gate. ${problem}`],
    ),
  }
}

export function settingsText(surveys: readonly Survey[]): string {
  const isAlone = surveys.length === 1 && surveys[0]?.project === ROOT
  const gates = surveys.flatMap(({ project, gate }) => (gate ? [{ project, ...gate }] : []))
  const allowed = [...new Set(gates.map(({ command }) => commandLine(command)))]
  const quiet = [...new Set(surveys.flatMap((one) => one.quiet))]
  const ofProjects = surveys.flatMap((one) => under(`${scalar(one.project)}:`, worktreeLines(one)))
  const checks = gates.flatMap(({ project, name, command }) => [
    `- name: ${name}`,
    `  command: ${list(command)}`,
    ...(isAlone ? [] : [`  projects: ${list([project])}`]),
    '  gate: true',
  ])
  const paragraphs = [
    isAlone ? surveys.flatMap(worktreeLines) : under('projects:', ofProjects),
    explained(
      'A gate runs on the merged result before each land. What fails it does not land.',
      under('checks:', checks),
    ),
    explained(
      'Agents that Swarmdeck starts may run these commands without asking you.',
      allowed.length > 0 ? under('launch:', [`allow: ${list(allowed)}`]) : [],
    ),
    explained(
      'Unrelated tasks often change these files. An overlap in them is told, and stops nothing.',
      quiet.length > 0 ? [`quiet_paths: ${list(quiet)}`] : [],
    ),
    explained('When two agents add imports, functions or list items at one place, keep both.', ['merge: structural']),
    explained('Stop a land for a real clash with other work, and not for every shared file.', ['stop_on: conflict']),
  ]
  return paragraphs.flatMap((lines) => (lines.length > 0 ? [`${lines.join('\n')}\n`] : [])).join('\n')
}

function worktreeLines({ setup, copy }: Survey): string[] {
  return under('worktree:', [
    ...(setup ? [SETUP, `setup: ${list(setup)}`] : []),
    ...(copy.length > 0 ? [COPY, `copy: ${list(copy)}`] : []),
  ])
}

function under(key: string, lines: string[]): string[] {
  return lines.length > 0 ? [key, ...lines.map((line) => `  ${line}`)] : []
}

function explained(purpose: string, lines: string[]): string[] {
  return lines.length > 0 ? [`# ${purpose}`, ...lines] : []
}

function list(items: readonly string[]): string {
  return `[${items.map(scalar).join(', ')}]`
}

function scalar(text: string): string {
  return /^(?!null$)-{0,2}[\w./][\w./=-]*( [\w./=-]+)*$/i.test(text) ? text : JSON.stringify(text)
}
