// Usage: hook.js ADDRESS PROGRAM[/CHANNEL]. Posts an agent program's hook to the host, and prints the reply.
// This runs at every tool call of an agent, so it loads as little as it can: `import` of a built-in module, or node:http,
// would each add a third to its time. A plain socket also passes every proxy by.
const fs = process.getBuiltinModule('node:fs')
const net = process.getBuiltinModule('node:net')

/** The reply goes to stderr, with exit status 2. */
const COMPLAINT = 'HTTP/1.1 409'
const OK = 'HTTP/1.1 200'
// A program runs its hooks through a shell or two.
const MAX_ANCESTORS = 6

function parentOf(pid: number): number {
  if (process.platform === 'linux')
    return Number(/\) \S (\d+)[^)]*$/.exec(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'))?.[1])
  const { execFileSync } = process.getBuiltinModule('node:child_process')
  return Number(execFileSync('ps', ['-o', 'ppid=', '-p', String(pid)], { encoding: 'utf8' }))
}

/** In a folder of addresses, ours is the one that is named after the agent program that started this process. */
function addressFile(address: string): string {
  if (!fs.statSync(address).isDirectory()) return address
  let pid = process.ppid
  for (let step = 0; step < MAX_ANCESTORS && !fs.existsSync(`${address}/${pid}`); step++) pid = parentOf(pid)
  return `${address}/${pid}`
}

function print(response: string): void {
  const body = response.slice(response.indexOf('\r\n\r\n') + 4)
  if (response.startsWith(OK) && body !== '') process.stdout.write(body)
  if (!response.startsWith(COMPLAINT)) return
  process.stderr.write(body)
  process.exitCode = 2
}

function post(address: string, route: string, payload: Buffer): void {
  const found: unknown = JSON.parse(fs.readFileSync(addressFile(address), 'utf8'))
  if (!(found instanceof Object && 'origin' in found && 'token' in found)) return
  const { host, hostname, port } = new URL(String(found.origin))
  const head = [
    `POST /hooks/${route} HTTP/1.1`,
    `Host: ${host}`,
    `Authorization: Bearer ${String(found.token)}`,
    'Content-Type: application/json',
    `Content-Length: ${payload.length}`,
    'Connection: close',
  ]
  const chunks: Buffer[] = []
  net
    .connect(Number(port), hostname)
    .on('data', (chunk: Buffer) => chunks.push(chunk))
    .on('end', () => print(Buffer.concat(chunks).toString()))
    .write(Buffer.concat([Buffer.from(`${head.join('\r\n')}\r\n\r\n`), payload]))
}

// Whatever goes wrong, the agent's own tool must run.
process.on('uncaughtException', () => process.exit(0))

const [address = '', route = ''] = process.argv.slice(2)
const input: Buffer[] = []
process.stdin
  .on('data', (chunk: Buffer) => input.push(chunk))
  .on('end', () => post(address, route, Buffer.concat(input)))
