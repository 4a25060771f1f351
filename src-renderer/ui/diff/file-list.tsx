import { Check } from 'lucide-react'
import type { ReactNode } from 'react'
import { baseName, visible } from '../format'
import { List } from '../list'
import { Totals } from './file'
import type { PatchFile } from './patch'

interface FileListProps {
  files: readonly PatchFile[]
  isViewed: (file: PatchFile) => boolean
  chosen?: string
  onChoose: (path: string) => void
}

export function FileList({ files, isViewed, chosen, onChoose }: FileListProps): ReactNode {
  return (
    <List
      className="diff-file-list"
      label="Changed files"
      items={files.filter(({ path }, index) => path !== files[index - 1]?.path)}
      keyOf={({ path }) => path}
      rowHeight={28}
      selected={chosen}
      onSelect={(path) => path !== undefined && onChoose(path)}
    >
      {(file) => (
        <>
          <span className={`grow truncate ${isViewed(file) ? 'faint' : ''}`} title={visible(file.path)}>
            {visible(baseName(file.path))} <span className="faint">{visible(file.path.replace(/\/?[^/]*$/, ''))}</span>
          </span>
          {isViewed(file) ? <Check className="faint" role="img" aria-label="viewed" /> : <Totals files={[file]} />}
        </>
      )}
    </List>
  )
}
