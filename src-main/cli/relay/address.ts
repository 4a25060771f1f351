import { OperatorClient } from '@shared/api/client'
import { attachToHost, findOrStartHost } from '../../host/attach'

export interface Address {
  url: string
  token: string
}

/** Where the relay sends, and as whom. */
export interface AddressBook {
  /** `client` is the program that the first message says it is from. */
  current(client?: string): Promise<Address>
  /** The host did not answer at `address`, or did not know its token. */
  doubt(address: Address): void
  /** The client has gone with no use for an agent. One that was made for it goes too. */
  giveBack?(): Promise<void>
}

/** For a program that the host started, and handed its own agent's token. */
export function fixedAddress(address: Address): AddressBook {
  return { current: () => Promise.resolve(address), doubt: () => {} }
}

/** Finds or starts the workspace's host, and takes a token from it. The agent stays the same across restarts. */
export class EnrolledAddress implements AddressBook {
  readonly #root: string
  readonly #isNamed: boolean
  #name: string | undefined
  #address: Address | undefined
  #finding: Promise<Address> | undefined

  constructor(root: string, name: string | undefined) {
    this.#root = root
    this.#name = name
    this.#isNamed = name !== undefined
  }

  /** Fails now, rather than at the first message, if there can be no host or no agent of that name. */
  async prepare(): Promise<void> {
    if (this.#name === undefined) (await findOrStartHost(this.#root)).close()
    else await this.current()
  }

  current(client?: string): Promise<Address> {
    if (this.#address) return Promise.resolve(this.#address)
    return (this.#finding ??= this.#enrol(client).finally(() => (this.#finding = undefined)))
  }

  doubt(address: Address): void {
    if (this.#address === address) this.#address = undefined
  }

  async giveBack(): Promise<void> {
    const name = this.#isNamed ? undefined : this.#name
    const link = name !== undefined && (await attachToHost(this.#root))
    if (!link) return
    const operator = new OperatorClient(link)
    await operator.request('agents.forget', { name }).finally(() => operator.close())
  }

  async #enrol(client: string | undefined): Promise<Address> {
    const operator = await findOrStartHost(this.#root)
    try {
      const { mcp_url } = await operator.request('host.info', {})
      const { name, token } = await operator.request('agents.enrol', { name: this.#name, client })
      this.#name = name
      return (this.#address = { url: mcp_url, token })
    } finally {
      operator.close()
    }
  }
}
