import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'

const RAM_DISK = '/dev/shm'
// Well above what the tests hold at once. A container often has only 64 MB there.
const NEEDED_BYTES = 2 ** 31

/** Whether `folder` has room for the tests, runs the programs that they write, and knows when a file was made. */
function suitsTests(folder: string): boolean {
  const probe = path.join(folder, `swarmdeck-probe-${process.pid}`)
  try {
    const { bavail, bsize } = fs.statfsSync(folder)
    if (Math.min(bavail * bsize, os.freemem()) < NEEDED_BYTES) return false
    fs.writeFileSync(probe, '#!/bin/sh\n', { mode: 0o700, flag: 'wx' })
  } catch {
    return false
  }
  const suits = spawnSync(probe).status === 0 && fs.statSync(probe).birthtimeMs > 0
  fs.rmSync(probe)
  return suits
}

/** A global set-up of Vitest and Playwright, which makes files and processes cheap. A TMPDIR that is set is respected. */
export default function quickEnvironment() {
  const parent = !process.env.TMPDIR && suitsTests(RAM_DISK) ? RAM_DISK : os.tmpdir()
  const scratch = fs.mkdtempSync(path.join(parent, 'swarmdeck-'))
  if (parent === RAM_DISK) {
    // Under root, PostgreSQL and Gitea run as another user, who must reach their folders.
    fs.chmodSync(scratch, 0o711)
    process.env.TMPDIR = scratch
  }
  // Node reads these certificates at every start, and no test leaves this machine.
  delete process.env.NODE_EXTRA_CA_CERTS
  // For Electron, and Node from 22.
  process.env.NODE_COMPILE_CACHE ??= path.join(scratch, 'compiled')
  // Starting git copies the page tables of the test's process. With one heap of huge pages they are short.
  process.env.GLIBC_TUNABLES ??= 'glibc.malloc.hugetlb=1:glibc.malloc.arena_max=1'
  return () => fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 })
}
