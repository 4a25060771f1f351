import fc from 'fast-check'
import { expect, test } from 'vitest'
import { nameBytes, nameText } from './names'

const piece = fc.oneof(
  fc.uint8Array({ maxLength: 4 }).map((bytes) => Buffer.from(bytes)),
  fc.constantFrom('/', '\0', 'é', '漢', '\uFFFD', '\u{10fee9}').map((text) => Buffer.from(text)),
)

test('any bytes become valid text, and come back the same', () => {
  const roundTrip = fc.property(fc.array(piece), (pieces) => {
    const bytes = Buffer.concat(pieces)
    const sent = Buffer.from(nameText(bytes)).toString()
    expect(nameBytes(sent)).toEqual(bytes)
  })
  fc.assert(roundTrip, { seed: 1, numRuns: 500 })
})

test('a UTF-8 name reads the same beside one that is not', () => {
  const names = nameText(Buffer.concat([Buffer.from('é/'), Buffer.of(0xe9), Buffer.from('\0漢')]))
  expect(names).toBe('é/\u{10fee9}\0漢')
})
