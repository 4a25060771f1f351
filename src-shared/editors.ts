import { z } from 'zod'

export const editorSchema = z.enum(['vscode', 'cursor', 'zed', 'idea'])
export type Editor = z.infer<typeof editorSchema>

export const EDITOR_NAMES: Record<Editor, string> = {
  vscode: 'Visual Studio Code',
  cursor: 'Cursor',
  zed: 'Zed',
  idea: 'IntelliJ IDEA',
}

/** The address at which an installed editor opens a folder. */
export function editorAddress(editor: Editor, folder: string): string {
  if (editor === 'idea') return `idea://open?file=${encodeURIComponent(folder)}`
  const address = `${editor}://file${folder.split('/').map(encodeURIComponent).join('/')}`
  // Without this, the folder would replace the one that the operator has open.
  return editor === 'zed' ? address : `${address}?windowId=_blank`
}
