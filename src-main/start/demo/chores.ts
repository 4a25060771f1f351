/** The tasks that the demo queues. `launched-agent.ts` knows its task by these words. */
export const WRAPPING = {
  task: 'Offer gift wrapping at the checkout',
  path: 'src/checkout/wrapping.ts',
  begun: "export const PAPERS = ['plain', 'stars']\n",
  rest: 'export const WRAPPING_CENTS = 250\n',
}

export const HELP_PAGE = {
  task: 'Write a help page about presents',
  path: 'docs/presents.md',
  question: 'May a wrapped present be returned?',
  answer: 'Yes, within 30 days.',
}
