import fs from 'node:fs'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import { fromMarkdown } from 'mdast-util-from-markdown'
import { expect, test } from 'vitest'

const ROOT = fileURLToPath(new URL('../..', import.meta.url))
const filesIn = (folder) => fs.readdirSync(path.join(ROOT, folder)).map((name) => `${folder}/${name}`)
const PAGES = filesIn('docs').filter((file) => file.endsWith('.md'))

const flatten = (node) => [node, ...(node.children ?? []).flatMap(flatten)]
const textOf = (node) => node.value ?? node.children.map(textOf).join('')

/** As GitHub makes it. */
const anchorOf = (heading) =>
  textOf(heading)
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_ -]/gu, '')
    .replaceAll(' ', '-')

function read(page) {
  const nodes = flatten(fromMarkdown(fs.readFileSync(path.join(ROOT, page), 'utf8')))
  const links = nodes
    .filter(({ url }) => url !== undefined && !URL.canParse(url))
    .map(({ url }) => {
      const [file, anchor] = url.split('#')
      return { page, file: file ? path.posix.join(path.posix.dirname(page), file) : page, anchor }
    })
  return { links, anchors: nodes.filter(({ type }) => type === 'heading').map(anchorOf) }
}

const MANUAL = new Map(['README.md', ...PAGES].map((page) => [page, read(page)]))
const LINKS = [...MANUAL.values()].flatMap(({ links }) => links)

test('every relative link of the manual leads to a file, and to a heading there', () => {
  const resolves = ({ file, anchor }) =>
    anchor ? MANUAL.get(file)?.anchors.includes(anchor) : fs.existsSync(path.join(ROOT, file))
  expect(LINKS.filter((link) => !resolves(link))).toEqual([])
})

test('the README lists every page, and every picture is shown', () => {
  expect(MANUAL.get('README.md').links.map(({ file }) => file)).toEqual(expect.arrayContaining(PAGES))
  expect(LINKS.map(({ file }) => file)).toEqual(expect.arrayContaining(filesIn('docs/images')))
})
