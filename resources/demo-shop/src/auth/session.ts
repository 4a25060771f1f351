import { verifyToken } from './token'

export function customerOf(cookies: Map<string, string>) {
  return verifyToken(cookies.get('token') ?? '')
}
