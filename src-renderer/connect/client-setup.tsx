import type { ClientSetup } from '@shared/launches'
import type { ReactNode } from 'react'
import { CodeBlock } from '../ui/code'

export function Setup({ setup: { file, config, command } }: { setup: ClientSetup }): ReactNode {
  return (
    <>
      {command && (
        <>
          <p className="soft">Run this in the workspace:</p>
          <CodeBlock text={command} />
        </>
      )}
      <p className="soft">
        {command ? 'Or add' : 'Add'} this to <code>{file}</code>:
      </p>
      <CodeBlock json={file.endsWith('.json')} text={config.trimEnd()} />
    </>
  )
}
