import { actorName } from '@shared/sentences'
import { ChevronDown, ChevronRight, File } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { LevelBadge, levelTone } from '../../entities/notice/notice-line'
import { Named } from '../../ui/agent-name'
import { useCommands } from '../../ui/commands'
import { byName, formatCount, visible } from '../../ui/format'
import { List } from '../../ui/list'
import { sessionsIn, type TreeNode, treeRows } from './tree'

const MOST_NAMES = 4

function whoIsIn(node: TreeNode, open: boolean): string {
  const names = [...new Set((open ? node.sessions : sessionsIn(node)).map(({ agent }) => actorName(agent)))].sort(
    byName,
  )
  return names.length > MOST_NAMES ? `${formatCount(names.length)} agents` : names.join(', ')
}

interface FileTreeProps {
  root: TreeNode
  /** In a large swarm, folders with no overlap start closed. */
  large: boolean
  selected?: string
  onSelect: (path: string | undefined) => void
}

export function FileTree({ root, large, selected, onSelect }: FileTreeProps): ReactNode {
  const [toggled, setToggled] = useState<ReadonlyMap<string, boolean>>(new Map())
  const setOpen = (path: string | undefined, open: boolean): void => setToggled(new Map(toggled).set(path ?? '', open))
  const rows = treeRows(root, ({ path, level }) => toggled.get(path) ?? (!large || level !== undefined))
  useCommands('Overlaps', [
    {
      title: 'Open the folder',
      keys: 'arrowright',
      enabled: selected !== undefined,
      run: () => setOpen(selected, true),
    },
    {
      title: 'Close the folder',
      keys: 'arrowleft',
      enabled: selected !== undefined,
      run: () => setOpen(selected, false),
    },
  ])
  return (
    <List
      label="Who is where"
      header={<span>Who is where</span>}
      items={rows}
      keyOf={({ node }) => node.path}
      rowHeight={26}
      selected={selected}
      onSelect={onSelect}
      onActivate={({ node, open }) => setOpen(node.path, !open)}
    >
      {({ node, depth, open }) => {
        const folder = node.children.length > 0
        return (
          <>
            <span
              className="row tree-name"
              style={{ paddingLeft: `${depth * 0.875}rem` }}
              data-tone={node.level && levelTone(node.level)}
            >
              {folder ? (
                <button
                  type="button"
                  tabIndex={-1}
                  aria-label={visible(node.path)}
                  aria-expanded={open}
                  onClick={() => setOpen(node.path, !open)}
                >
                  {open ? <ChevronDown /> : <ChevronRight />}
                </button>
              ) : (
                <File />
              )}
              <span className={`truncate ${node.level ? 'toned' : ''}`} title={visible(node.path)}>
                {visible(node.name)}
              </span>
            </span>
            <span className="faint grow truncate">
              <Named text={whoIsIn(node, open)} />
            </span>
            {node.level && !(folder && open) && <LevelBadge bare level={node.level} />}
          </>
        )
      }}
    </List>
  )
}
