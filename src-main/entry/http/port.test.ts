import { once } from 'node:events'
import net from 'node:net'
import { text } from 'node:stream/consumers'
import { expect, onTestFinished, test, vi } from 'vitest'
import { LIMITS, originOf, Port, type Routes } from './port'

async function listening(limits: Partial<typeof LIMITS>, request?: Routes['request']) {
  const log = { info: vi.fn(), error: vi.fn() }
  const port = new Port(log, { ...LIMITS, ...limits })
  onTestFinished(() => port.close())
  const number = await port.listen(0)
  if (request) port.serve({ request, upgrade: () => {} })
  const send = (words: string) => {
    const socket = net.connect(number, '127.0.0.1').on('error', () => {})
    onTestFinished(() => void socket.destroy())
    socket.write(words)
    return socket
  }
  return { port, log, origin: originOf(number), send }
}

test.each([
  ['its headers', 'POST /mcp HTTP/1.1\r\nHost: x\r\n'],
  ['its body', 'POST /mcp HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n\r\n{'],
])('a client that stalls in %s is told so, and dropped', async (_, words) => {
  const { send } = await listening({ headersMs: 100, bodyMs: 200 }, (request) => void request.resume())
  expect(await text(send(words))).toContain('408')
})

test('a client that never reads its answer is dropped', async () => {
  let dropped!: (closing: Promise<unknown>) => void
  const closed = new Promise((resolve) => (dropped = resolve))
  const { send } = await listening({ silenceMs: 1000 }, (_, response) => {
    response.write(Buffer.alloc(32 << 20))
    dropped(once(response, 'close').then(() => response.destroyed))
  })
  send('GET / HTTP/1.1\r\nHost: x\r\n\r\n').pause()
  expect(await closed).toBe(true)
})

test('a connection past the cap is dropped, and an idle one is closed and frees its place', async () => {
  const { send } = await listening({ connections: 1, keepAliveMs: 100 }, (_, response) => void response.end('served'))
  const first = send('GET / HTTP/1.1\r\n')
  await once(first, 'connect')
  const second = send('')
  await once(second.resume(), 'close')
  first.write('Host: x\r\n\r\n')
  expect([second.bytesRead, await text(first)]).toEqual([0, expect.stringContaining('served')])
  expect(await text(send('GET / HTTP/1.0\r\n\r\n'))).toContain('served')
})

test('a surprise gives the caller an id, and the log the details', async () => {
  const { origin, log } = await listening({}, () => Promise.reject(new Error('a private detail')))
  const { error } = await (await fetch(origin)).json()
  expect(JSON.stringify(error)).not.toContain('private')
  expect(log.error).toHaveBeenCalledWith(
    expect.stringContaining(/err_\w+/.exec(error.message)![0]),
    new Error('a private detail'),
  )
})

test('connections that wait together are accepted before requests are served, and not one between each two turns', async () => {
  let turns = 0
  let turn
  const { send } = await listening({ acceptingMs: 60_000 }, (_, response) => {
    turn ??= setImmediate(() => {
      turn = undefined
      turns++
    })
    response.end()
  })
  const ask = () => text(send('GET / HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n'))
  await Promise.all(Array.from({ length: 60 }, ask))
  expect(turns).toBeLessThan(10)
})
