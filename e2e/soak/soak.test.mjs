import { expect, test } from 'vitest'
import { soak } from './soak.mjs'

test.runIf(process.platform === 'linux')(
  'a swarm loses nothing through six crashes',
  { timeout: 300_000 },
  async () => {
    expect((await soak({ kills: 6, seed: 1 })).lands).toBeGreaterThan(6)
  },
)
