import { refractor } from 'refractor'
import dart from 'refractor/dart'
import docker from 'refractor/docker'
import elixir from 'refractor/elixir'
import graphql from 'refractor/graphql'
import hcl from 'refractor/hcl'
import jsx from 'refractor/jsx'
import protobuf from 'refractor/protobuf'
import scala from 'refractor/scala'
import toml from 'refractor/toml'
import tsx from 'refractor/tsx'
import { baseName } from '../format'
import type { Piece, Syntax } from './pieces'

for (const grammar of [dart, docker, elixir, graphql, hcl, jsx, protobuf, scala, toml, tsx]) refractor.register(grammar)
// The endings of files that are not their grammar's name already.
refractor.alias({
  bash: ['zsh'],
  c: ['h'],
  cpp: ['cc', 'cxx', 'hpp'],
  elixir: ['ex', 'exs'],
  hcl: ['tf'],
  javascript: ['mjs', 'cjs'],
  json: ['jsonc'],
  markup: ['vue', 'svelte'],
  protobuf: ['proto'],
  rust: ['rs'],
  typescript: ['mts', 'cts'],
})

const TOKENS: Record<Syntax, string[]> = {
  comment: ['comment', 'prolog', 'doctype'],
  keyword: ['keyword', 'important', 'rule'],
  string: ['string', 'char', 'regex', 'attr-value', 'url', 'code'],
  literal: ['number', 'boolean', 'constant', 'symbol', 'attr-name'],
  name: ['function', 'class-name', 'builtin', 'tag', 'selector', 'property', 'key', 'title'],
}
const SYNTAXES = ['comment', 'keyword', 'string', 'literal', 'name'] as const
// Code inside a string or a tag does not take the colour around it.
const PLAIN_TOKENS = ['interpolation', 'script', 'style', 'plain-text']

type Nodes = ReturnType<typeof refractor.highlight>['children']

function piecesOf(nodes: Nodes, around?: Syntax): Piece[] {
  return nodes.flatMap((node): Piece[] => {
    if (node.type !== 'element') return node.type === 'text' ? [{ text: node.value, syntax: around }] : []
    const { className } = node.properties
    const isAmong = (tokens: string[]): boolean =>
      Array.isArray(className) && tokens.some((token) => className.includes(token))
    const own = SYNTAXES.find((syntax) => isAmong(TOKENS[syntax]))
    return piecesOf(node.children, own ?? (isAmong(PLAIN_TOKENS) ? undefined : around))
  })
}

/** A file's text in coloured pieces. They stay text: no HTML is made of it. */
export function tokenize(path: string, text: string): Piece[] {
  const language = baseName(path).split('.').at(-1)?.toLowerCase() ?? ''
  return refractor.registered(language) ? piecesOf(refractor.highlight(text, language).children) : [{ text }]
}
