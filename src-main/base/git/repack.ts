import type { Repository } from './repository'
import { runGit } from './run'

/** Merges small packs, at a cost that follows their size and not the repository's. */
export async function mergeSmallPacks(repository: Repository, signal: AbortSignal): Promise<void> {
  const config = ['core.fsync=all', 'pack.threads=1', 'repack.writeBitmaps=false']
  await runGit(repository.dir, ['repack', '-d', '-l', '-q', '-n', '--geometric=2'], { config, signal })
  repository.objects.release()
}
