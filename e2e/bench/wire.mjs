import net from 'node:net'

/** The response in `text`, which holds bytes, once it is whole. */
function wholeResponse(text) {
  const gap = text.indexOf('\r\n\r\n')
  if (gap < 0) return undefined
  const headers = text.slice(0, gap)
  let at = gap + 4
  const length = /^content-length: (\d+)/im.exec(headers)?.[1]
  if (length !== undefined) return text.length < at + Number(length) ? undefined : { headers, bytes: text.slice(at) }
  for (let bytes = ''; ;) {
    const start = text.indexOf('\r\n', at) + 2
    const size = Number.parseInt(text.slice(at, start), 16)
    at = start + size + 2
    if (start === 1 || at > text.length) return undefined
    if (size === 0) return { headers, bytes }
    bytes += text.slice(start, start + size)
  }
}

/** One HTTP request at a time on one socket. Node's own client would take a fifth of the two cores. */
export class Wire {
  #url
  #socket

  constructor(url) {
    this.#url = url
  }

  post(fields, body) {
    const isReused = this.#socket?.writable === true
    if (!isReused)
      this.#socket = net
        .connect(this.#url.port, this.#url.hostname)
        .setEncoding('latin1')
        .on('error', () => {})
    const socket = this.#socket
    const all = Object.entries(fields).map(([name, value]) => `${name}: ${value}\r\n`)
    const head = `POST ${this.#url.pathname} HTTP/1.1\r\nhost: ${this.#url.host}\r\n${all.join('')}`
    socket.write(`${head}content-length: ${Buffer.byteLength(body)}\r\n\r\n${body}`)
    return new Promise((resolve, reject) => {
      let text = ''
      // The server may close an idle socket just as it is used again.
      const closed = () =>
        isReused && !text ? resolve(this.post(fields, body)) : reject(new Error('The host hung up.'))
      const read = (chunk) => {
        const response = wholeResponse((text += chunk))
        if (!response) return
        socket.off('data', read).off('close', closed)
        resolve({ headers: response.headers, body: Buffer.from(response.bytes, 'latin1').toString() })
      }
      socket.on('data', read).on('close', closed)
    })
  }

  close() {
    // An open request must not be sent again.
    this.#socket?.removeAllListeners('close').destroy()
  }
}
