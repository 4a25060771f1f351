// Under `npm start`, one Ctrl+C arrives twice: from the terminal, and passed on by npm.
const ECHO_MS = 100

/** The first SIGTERM, SIGINT or SIGHUP calls `stop`. A second ends the process at once. */
export function stopOnSignals(stop: () => void): void {
  let firstAt: number | undefined
  const receive = (signal: NodeJS.Signals): void => {
    if (firstAt === undefined) {
      firstAt = performance.now()
      return stop()
    }
    const isEcho = signal === 'SIGINT' && 'npm_command' in process.env && performance.now() - firstAt < ECHO_MS
    if (!isEcho) process.exit(1)
  }
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP'] as const) process.on(signal, receive)
}
