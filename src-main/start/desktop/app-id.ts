/**
 * Windows shows a notification only from an app whose id a shortcut in the Start menu has. The installer gives its
 * shortcut `appId` of electron-builder.yml. A shortcut that is made by hand has its program's path.
 */
export function windowsAppId(isPackaged: boolean, program: string): string {
  return isPackaged ? 'app.swarmdeck.desktop' : program
}
