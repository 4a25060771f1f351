const files = import.meta.glob<string>('./migrations/*/*.sql', { query: '?raw', import: 'default', eager: true })

function scriptsByVersion(): string[] {
  const scripts: string[] = []
  for (const [name, sql] of Object.entries(files)) {
    const index = Number(name.split('/').at(-2)) - 1
    scripts[index] = `${scripts[index] ?? ''}${sql}\n`
  }
  return scripts
}

/** Folder N holds the steps from format N - 1 to N, a file per module. A released folder never changes. */
export const MIGRATIONS: readonly string[] = scriptsByVersion()
