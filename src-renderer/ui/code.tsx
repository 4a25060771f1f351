import { type ReactNode, useMemo, useState } from 'react'
import { Button } from './button'
import './code.css'
import { CopyButton } from './copy-button'
import { formatBytes, visible } from './format'

// Longer text is slow to lay out, so the rest is shown only when the reader asks.
const FIRST_CHARACTERS = 20_000
const JSON_TOKEN = /("(?:[^"\\]|\\.)*":?|-?\b\d[\d.e+-]*|\b(?:true|false|null)\b)/

function paintJson(text: string): ReactNode {
  return text.split(JSON_TOKEN).map((part, index) => {
    if (index % 2 === 0) return part
    const kind = part.endsWith('":') ? 'key' : part.startsWith('"') ? 'string' : 'literal'
    return (
      <span key={index} className={`json-${kind}`}>
        {part}
      </span>
    )
  })
}

/** Text as it is, with a button that copies it. */
export function CodeBlock({ text, json = false }: { text: string; json?: boolean }): ReactNode {
  const [all, setAll] = useState(false)
  const cut = !all && text.length > FIRST_CHARACTERS
  const content = useMemo(() => {
    const start = visible(text.slice(0, FIRST_CHARACTERS))
    return [json ? paintJson(start) : start, all ? visible(text.slice(FIRST_CHARACTERS)) : '']
  }, [text, json, all])
  return (
    <div className={`code-block ${json ? 'json' : ''}`}>
      <pre>
        {content[0]}
        {content[1]}
      </pre>
      <CopyButton text={text} />
      {cut && (
        <Button small onClick={() => setAll(true)}>
          Show all {formatBytes(text.length)}
        </Button>
      )}
    </div>
  )
}

export function JsonView({ value }: { value: unknown }): ReactNode {
  const text = useMemo(() => JSON.stringify(value ?? null, null, 2), [value])
  return <CodeBlock json text={text} />
}
