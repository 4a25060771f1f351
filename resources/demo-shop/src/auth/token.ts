import { createHmac } from 'node:crypto'
import { signingKey } from './keys'

const LIFETIME_MINUTES = 120

function sign(body: string) {
  return createHmac('sha256', signingKey()).update(body).digest('hex')
}

export function issueToken(customer: string) {
  const body = `${customer}:${Date.now() + LIFETIME_MINUTES * 60_000}`
  return `${body}.${sign(body)}`
}

export function verifyToken(token: string) {
  const [body, signature] = token.split('.')
  const [customer, expires] = body.split(':')
  return signature === sign(body) && Number(expires) > Date.now() ? customer : undefined
}
