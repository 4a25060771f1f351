/** Where the object literals in `node` begin that start with a spread and go on. */
function* slowLiterals(node) {
  if (node.type === 'ObjectExpression' && node.properties.length > 1 && node.properties[0].type === 'SpreadElement')
    yield node.start
  for (const child of Object.values(node).flat()) if (child?.type) yield* slowLiterals(child)
}

/**
 * Node 20 gives each result of `{ ...a, b }` a hidden class of its own. That takes ten times as long, and slows all
 * code that reads the object. Naming the prototype first means the same, and takes the ordinary path.
 */
export const fastSpread = {
  name: 'fast-spread',
  renderChunk(code) {
    const cuts = [...slowLiterals(this.parse(code))].map((start) => start + 1).toSorted((a, b) => a - b)
    return [0, ...cuts].map((from, index) => code.slice(from, cuts[index])).join('__proto__: Object.prototype,')
  },
}
