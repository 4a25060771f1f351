import { expect, test, vi } from 'vitest'
import { InFlight } from './in-flight'

test('an input is sent once while it waits for its answer, and again after a failure', async () => {
  const inFlight = new InFlight()
  const send = vi.fn().mockRejectedValueOnce(new Error('refused')).mockResolvedValue('done')
  const inputs = [{ id: 1, sha: 'a' }, { sha: 'a', id: 1 }, { id: 2 }]
  const answers = await Promise.allSettled(inputs.map((input) => inFlight.join(input, send)))
  expect(answers.map(({ status }) => status)).toEqual(['rejected', 'rejected', 'fulfilled'])
  expect(send).toHaveBeenCalledTimes(2)
  expect(await inFlight.join(inputs[0], send)).toBe('done')
})
