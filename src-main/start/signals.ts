// Under `npm start`, one Ctrl+C arrives twice: from the terminal, and passed on by npm.
const ECHO_MS = 100

/** The first SIGTERM, SIGINT or SIGHUP calls `stop`. A second ends the process at once. */
export function stopOnSignals(stop: () => void): void {
  let first: { signal: NodeJS.Signals; at: number } | undefined
  const receive = (signal: NodeJS.Signals): void => {
    if (!first) {
      first = { signal, at: performance.now() }
      return stop()
    }
    const areBothCtrlC = signal === 'SIGINT' && first.signal === 'SIGINT'
    const isEcho = areBothCtrlC && 'npm_command' in process.env && performance.now() - first.at < ECHO_MS
    if (!isEcho) process.exit(1)
  }
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP'] as const) process.on(signal, receive)
}
