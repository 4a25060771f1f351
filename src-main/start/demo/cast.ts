/** One agent's task, and the edit that does it. */
export interface Role {
  task: string
  path: string
  edit: { old: string; new: string }
  /** Further arguments of its `task_start`. */
  start?: object
}

function role(task: string, path: string, old: string, replacement: string, start?: object): Role {
  return { task, path, edit: { old, new: replacement }, start }
}

export const TOKEN = 'src/auth/token.ts'
export const SHIPPING = 'src/checkout/shipping.ts'
export const TICKET = 'BILL-42'
/** What the agents give as their model. */
export const MODEL = 'demo-script'

const ticket = { task_key: TICKET }
const worktree = { worktree: true }
const hearsAll = { notice_level: 'near' }

export const ROLES = {
  ada: role('Rotate the signing keys', 'src/auth/keys.ts', '= [', "= [{ id: 'autumn', variable: 'SHOP_KEY_AUTUMN' }, "),
  bo: role('Rename verifyToken to readToken', TOKEN, 'verifyToken', 'readToken', { claims: [TOKEN] }),
  cy: role('Expire sign-ins after 30 minutes', TOKEN, '= 120', '= 30'),
  dee: role(
    'Round invoice totals to whole cents',
    'src/billing/invoice.ts',
    'net + taxOn(net)',
    'Math.round(net + taxOn(net))',
    ticket,
  ),
  eli: role('Fix fractions of a cent in tax', 'src/billing/tax.ts', 'cents * RATE', 'Math.round(cents * RATE)', ticket),
  fay: role('Make signatures shorter', TOKEN, "'hex'", "'base64url'"),
  rex: role(
    'List the newest orders first',
    'src/api/orders.ts',
    'orders.filter',
    'orders.toReversed().filter',
    hearsAll,
  ),
  sol: role(
    'Serve 50 products at most',
    'src/api/products.ts',
    'return PRODUCTS',
    'return PRODUCTS.slice(0, 50)',
    hearsAll,
  ),
  gus: role('Ship large orders for free', SHIPPING, 'return 495', 'return orderCents >= 5000 ? 0 : 495', worktree),
  hal: role('Charge more for parcels abroad', SHIPPING, 'return 495', "return country === 'DE' ? 495 : 995", worktree),
  ivy: role(
    'Ignore case in search',
    'src/search/search.ts',
    'name.includes(words)',
    'name.toLowerCase().includes(words.toLowerCase())',
    hearsAll,
  ),
  jo: role('Allow 99 of an item in the cart', 'src/cart/cart.ts', '= 10', '= 99', hearsAll),
  kit: role('Warn of low stock sooner', 'src/stock/stock.ts', '< 3', '< 10', hearsAll),
  lee: role(
    'Put the order number in receipts',
    'src/mail/receipt.ts',
    "'Your order'",
    '`Your order ${order}`',
    hearsAll,
  ),
  max: role(
    'Rate unreviewed products as zero',
    'src/reviews/rating.ts',
    '/ stars.length',
    '/ (stars.length || 1)',
    hearsAll,
  ),
  nia: role(
    'Keep coupons from paying out',
    'src/coupons/coupon.ts',
    'cents - off',
    'Math.max(0, cents - off)',
    hearsAll,
  ),
  oz: role('Show prices with two decimals', 'src/locale/money.ts', 'cents / 100', '(cents / 100).toFixed(2)', hearsAll),
  pia: role('Darken the text for contrast', 'web/theme.css', '#999', '#333', hearsAll),
  quin: role('Extend returns to 30 days', 'docs/returns.md', '14 days', '30 days', hearsAll),
  tom: role('Correct the price of the mug', 'src/catalog/catalog.ts', '1250', '1450', hearsAll),
}
export type Name = keyof typeof ROLES

export const NAMES = Object.keys(ROLES).filter((name): name is Name => name in ROLES)
export const ALONE: readonly Name[] = ['ivy', 'jo', 'kit', 'lee', 'max', 'nia', 'oz', 'pia', 'quin', 'tom']
export const THROUGH_RELAY: readonly Name[] = ['cy', 'eli', 'sol', 'gus', 'ivy']
