import { expect, test } from 'vitest'
import { muchTheSame, wordingOf } from './wording'

const same = (a: string, b: string) => [
  muchTheSame(wordingOf(a), wordingOf(b)),
  muchTheSame(wordingOf(b), wordingOf(a)),
]

test.each([
  ['Refuse expired tokens at the login page', 'Reject expired tokens on the login page'],
  ['Refuse expired tokens at the login page', 'Refuse expired tokens on the login screen'],
  ['Fix the crash when the cart is empty', 'Fix crash if the shopping cart is empty'],
  ['Add retry with backoff to the HTTP client', 'Add retries with exponential backoff to the HTTP client'],
  ['Round invoice totals to two decimals', 'Round invoice totals to 2 decimal places'],
  ['Add rate limiting to the public API endpoints', 'Implement rate limits on the public API endpoints'],
  ['Export a parseSize helper built on the bytes package', 'Export a parse_size function built on the bytes package'],
  ['Validate email addresses in the signup form', 'Validation of email addresses in the signup form'],
])('"%s" is reworded as "%s"', (a, b) => {
  expect(same(a, b)).toEqual([true, true])
})

test.each([
  ['Export a parseSize helper built on the bytes package', 'Export a parseDuration helper built on the ms package'],
  ['Add a timeout option to the HTTP client builder', 'Add a proxy option to the HTTP client builder'],
  ['Add the legacy export to the reports page', 'Remove the legacy export from the reports page'],
  ['Translate the settings page into French', 'Translate the settings page into German'],
  ['Upgrade the billing service to Node 20', 'Upgrade the billing service to Node 22'],
  [
    'Cache the orders\n\nFollow the style guide and run all of the tests.',
    'Cache the users\n\nFollow the style guide and run all of the tests.',
  ],
])('"%s" is another task than "%s"', (a, b) => {
  expect(same(a, b)).toEqual([false, false])
})
