/** The window's content security policy. `connect` is where the page may open connections: nowhere, in the desktop app. */
export function contentPolicy(connect = "'none'"): string {
  return [
    "default-src 'none'",
    "script-src 'self'",
    // Dialogs and terminals write their own style elements.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self'",
    "font-src 'self'",
    `connect-src ${connect}`,
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; ')
}
