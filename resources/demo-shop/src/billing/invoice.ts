import { taxOn } from './tax'

export function invoiceTotal(lineCents: number[]) {
  const net = lineCents.reduce((sum, cents) => sum + cents, 0)
  return net + taxOn(net)
}
