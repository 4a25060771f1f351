import { app, shell } from 'electron'
import { type Editor, EDITOR_NAMES, editorAddress } from '@shared/editors'

export async function openInEditor(editor: Editor, folder: string): Promise<void> {
  const address = editorAddress(editor, folder)
  if (app.getApplicationNameForProtocol(address) === '')
    throw new Error(`${EDITOR_NAMES[editor]} is not installed, or has not registered its ${editor}:// addresses.`)
  await shell.openExternal(address)
}
