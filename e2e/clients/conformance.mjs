import { once } from 'node:events'
import http from 'node:http'

/** The others need the suite's own test tools, or resources, prompts, logging, sampling or elicitation. */
export const SCENARIOS = [
  'server-initialize',
  'ping',
  'tools-list',
  'server-sse-multiple-streams',
  'dns-rebinding-protection',
]

/** The suite cannot send a token, so this adds one. A Host or Origin that is not its own goes through as it came. */
export async function proxyWithToken(mcpUrl, token) {
  const target = new URL(mcpUrl)
  const server = http.createServer((request, response) => {
    const headers = { ...request.headers, authorization: `Bearer ${token}` }
    for (const name of ['host', 'origin']) if (headers[name]) headers[name] = headers[name].replace(own, target.host)
    const onward = http.request(target, { method: request.method, headers }, (answer) => {
      response.writeHead(answer.statusCode, answer.headers).flushHeaders()
      answer.pipe(response)
    })
    onward.on('error', () => response.destroy())
    response.on('close', () => onward.destroy())
    request.pipe(onward)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const own = `127.0.0.1:${server.address().port}`
  return { url: `http://${own}${target.pathname}`, close: () => server.close().closeAllConnections() }
}
