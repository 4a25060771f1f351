import { type Editor, EDITOR_NAMES, editorAddress, editorSchema } from '@shared/editors'
import type { TaskStory } from '@shared/tasks'
import { useMutation } from '@tanstack/react-query'
import { ChevronDown, Copy, FolderOpen } from 'lucide-react'
import type { ReactNode } from 'react'
import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import { askHost } from '../../../api/connection'
import { desktop } from '../../../api/desktop'
import { Button } from '../../../ui/button'
import { useCommands } from '../../../ui/commands'
import { Menu } from '../../../ui/menu'
import { toast, toastError } from '../../../ui/toast'

const useEditor = create<{ editor: Editor }>()(
  persist((): { editor: Editor } => ({ editor: 'vscode' }), { name: 'swarmdeck.editor' }),
)

/** The task's folder. Edits that were only saved are first brought back into one. */
async function folderOf(task: string): Promise<string> {
  // What the screen shows may be from before the last click brought them back.
  const { worktree, saved_refs } = await askHost('tasks.show', { task })
  if (worktree !== undefined) return worktree
  const saved = (await askHost('worktrees.list', {})).find(({ saved_ref }) => saved_ref === saved_refs.at(-1))
  const folder = saved && (saved.path ?? (await askHost('sessions.restore', { session: saved.session })).worktree)
  if (folder === undefined) throw new Error('This task has no folder and no saved edits any more.')
  return folder
}

function open(editor: Editor, folder: string): void {
  useEditor.setState({ editor })
  if (desktop) desktop.send({ type: 'edit', editor, folder })
  else location.assign(editorAddress(editor, folder))
}

async function copy(folder: string): Promise<void> {
  await navigator.clipboard.writeText(folder)
  toast('The folder’s path is copied', { detail: folder })
}

export function OpenInEditor({ story }: { story: TaskStory }): ReactNode {
  const { editor: usual } = useEditor()
  const { mutate, isPending } = useMutation({
    mutationFn: async (then: (folder: string) => unknown) => then(await folderOf(story.task)),
    scope: { id: `folder of ${story.task}` },
    onError: toastError,
  })
  const hasFolder = story.worktree !== undefined || story.saved_refs.length > 0
  const openIn = (editor: Editor): void => mutate((folder) => open(editor, folder))
  const title = `Open in ${EDITOR_NAMES[usual]}`
  useCommands('Task', [
    { title, icon: FolderOpen, keys: 'o', acts: true, enabled: hasFolder && !isPending, run: () => openIn(usual) },
  ])
  if (!hasFolder && !isPending) return null
  const editors = editorSchema.options.map((editor) => ({
    label: EDITOR_NAMES[editor],
    icon: FolderOpen,
    checked: editor === usual,
    run: () => openIn(editor),
  }))
  return (
    <Menu items={[...editors, { label: 'Copy the folder’s path', icon: Copy, run: () => mutate(copy) }]}>
      <Button acts icon={FolderOpen} busy={isPending}>
        Open in editor
        <ChevronDown />
      </Button>
    </Menu>
  )
}
