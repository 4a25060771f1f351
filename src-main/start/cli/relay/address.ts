import { OperatorClient } from '@shared/api/client'
import { attachToHost, findOrStartHost } from '../../attach'
import { shareWithHooks } from './hook-address'

export interface Address {
  url: string
  token: string
  /** The connection by which the host knows this relay's sessions. */
  connection?: string
}

/** Where the relay sends, and as whom. */
export interface AddressBook {
  /** `client` is the program that the first message says it is from. */
  current(client?: string): Promise<Address>
  /** The host did not answer at `address`, or did not know its token. */
  doubt(address: Address): void
  /** Ends the sessions of a client that has gone. An agent that was made for it and never used is forgotten. */
  leave?(wasUsed: boolean): Promise<void>
}

/** For a program that the host started, and handed its own agent's token. */
export function fixedAddress(address: Address): AddressBook {
  return { current: () => Promise.resolve(address), doubt: () => {} }
}

/** Finds or starts the workspace's host, and takes a token from it. The agent stays the same across restarts. */
export class EnrolledAddress implements AddressBook {
  readonly #isNamed: boolean
  #name: string | undefined
  #connection: string | undefined
  #address: Address | undefined
  #unshare: (() => void) | undefined
  #finding: Promise<Address> | undefined

  constructor(
    private readonly root: string,
    name: string | undefined,
  ) {
    this.#name = name
    this.#isNamed = name !== undefined
  }

  /** Fails now, rather than at the first message, if there can be no host or no agent of that name. */
  async prepare(): Promise<void> {
    if (this.#name === undefined) (await findOrStartHost(this.root)).close()
    else await this.current()
  }

  current(client?: string): Promise<Address> {
    if (this.#address) return Promise.resolve(this.#address)
    return (this.#finding ??= this.#enrol(client).finally(() => (this.#finding = undefined)))
  }

  doubt(address: Address): void {
    if (this.#address === address) this.#address = undefined
  }

  async leave(wasUsed: boolean): Promise<void> {
    this.#unshare?.()
    const [name, connection] = [this.#name, this.#connection]
    const link = name !== undefined && (await attachToHost(this.root))
    if (!link) return
    const operator = new OperatorClient(link)
    try {
      if (!wasUsed && !this.#isNamed) await operator.request('agents.forget', { name })
      else if (connection !== undefined) await operator.request('agents.leave', { name, connection })
    } finally {
      operator.close()
    }
  }

  async #enrol(client: string | undefined): Promise<Address> {
    const operator = await findOrStartHost(this.root)
    try {
      const { mcp_url, state_dir } = await operator.request('host.info', {})
      const who = { name: this.#name, client, pid: process.pid }
      const { name, token, connection } = await operator.request('agents.enrol', who)
      this.#connection = connection
      this.#name = name
      this.#unshare = shareWithHooks(state_dir, mcp_url, token)
      return (this.#address = { url: mcp_url, token, connection })
    } finally {
      operator.close()
    }
  }
}
