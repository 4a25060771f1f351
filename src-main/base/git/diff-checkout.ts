import { runGit } from './run'

// Far more than an agent reads; a call over a hundred projects still fits in memory.
const MAX_DIFF_BYTES = 512 << 10

/** A checkout's unstaged changes, or its staged ones, as a unified diff. */
export async function diffCheckout(
  dir: string,
  options: { staged: boolean; signal: AbortSignal },
): Promise<{ diff: string; truncated?: true }> {
  const format = ['--no-color', '--no-ext-diff', '--no-textconv', '--src-prefix=a/', '--dst-prefix=b/']
  const { stdout, truncated } = await runGit(dir, ['diff', ...format, ...(options.staged ? ['--cached'] : [])], {
    signal: options.signal,
    cutAfterBytes: MAX_DIFF_BYTES,
    // Otherwise `git diff` takes the index's lock, whatever GIT_OPTIONAL_LOCKS says.
    config: ['diff.autoRefreshIndex=false'],
  })
  return { diff: stdout.toString(), ...(truncated && { truncated }) }
}
