const RATE = 0.19

export function taxOn(cents: number) {
  return cents * RATE
}
