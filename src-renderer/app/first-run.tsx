import type { DesktopState } from '@shared/desktop'
import { Failure } from '@shared/failure'
import { FolderGit2, FolderOpen, History, Play, X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { desktop } from '../api/desktop'
import { chooseRun } from '../entities/exported-run'
import { Button, IconButton } from '../ui/button'
import { baseName } from '../ui/format'
import { Section } from '../ui/layout'
import logo from '../ui/logo.svg'
import { ErrorNote } from '../ui/states'
import './first-run.css'

export function FirstRun({ recent, error }: DesktopState): ReactNode {
  // The app answers with the demo's workbench, or with a new error.
  const [demoAskedAfter, setDemoAskedAfter] = useState<Pick<DesktopState, 'error'>>()
  const startDemo = (): void => {
    setDemoAskedAfter({ error })
    desktop?.send({ type: 'demo' })
  }
  return (
    <main className="first-run">
      <div className="first-run-column">
        <img src={logo} alt="" />
        <div className="stack">
          <h1>Swarmdeck</h1>
          <p className="soft">
            Run many coding agents on the same repositories without collisions or lost work. Open a git repository, or a
            folder that holds several.
          </p>
        </div>
        <div className="row wrap">
          <Button variant="primary" icon={FolderOpen} onClick={() => desktop?.send({ type: 'open' })}>
            Open a folder…
          </Button>
          <Button icon={Play} busy={demoAskedAfter !== undefined && demoAskedAfter.error === error} onClick={startDemo}>
            Watch the demo
          </Button>
          <Button icon={History} onClick={chooseRun}>
            Open an exported run…
          </Button>
        </div>
        {error && <ErrorNote error={Failure.from(error)} />}
        {recent.length > 0 && (
          <Section title="Recent workspaces">
            <ul className="card recent">
              {recent.map((folder) => (
                <li key={folder} className="row">
                  <button
                    type="button"
                    className="row grow"
                    title={folder}
                    onClick={() => desktop?.send({ type: 'open', folder })}
                  >
                    <FolderGit2 className="faint" />
                    <strong className="truncate">{baseName(folder)}</strong>
                    <span className="faint grow truncate">{folder}</span>
                  </button>
                  <IconButton
                    small
                    icon={X}
                    label={`Forget ${baseName(folder)}`}
                    onClick={() => desktop?.send({ type: 'forget', folder })}
                  />
                </li>
              ))}
            </ul>
          </Section>
        )}
      </div>
    </main>
  )
}
