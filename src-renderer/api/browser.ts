import { CODE_PARAMETER, exchangeCode, openWebSocket } from '@shared/api/web-socket'
import { Failure } from '@shared/failure'
import { connectTo } from './connection'

// The token lasts only as long as the tab: another program may serve this port tomorrow.
const TOKEN_KEY = 'swarmdeck.token'

function codeInAddress(): string | null {
  return new URLSearchParams(location.hash.slice(1)).get(CODE_PARAMETER)
}

async function token(): Promise<string> {
  const code = codeInAddress()
  let problem = 'This page was opened without its one-use code.'
  if (code !== null) {
    try {
      sessionStorage.setItem(TOKEN_KEY, await exchangeCode(location.origin, code))
    } catch (error) {
      if (!(error instanceof Failure)) throw error
      problem = error.message
    }
    history.replaceState(null, '', location.pathname)
  }
  const stored = sessionStorage.getItem(TOKEN_KEY)
  if (stored === null) throw new Failure('link_needed', problem)
  return stored
}

export function connectBrowser(): void {
  const connect = (): void =>
    connectTo(async () => openWebSocket(location.origin, await token(), (url, names) => new WebSocket(url, names)))
  // A new address pasted into this tab differs only in its fragment, so the page is not loaded again.
  addEventListener('hashchange', () => codeInAddress() !== null && connect())
  connect()
}
