import { customerOf } from '../auth/session'

export function listOrders(orders: { customer: string }[], cookies: Map<string, string>) {
  return orders.filter(({ customer }) => customer === customerOf(cookies))
}
