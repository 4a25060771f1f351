import fs from 'node:fs'
import path from 'node:path'

const REWIND = '{"$rewindTo"'

function filesIn(folder: string): string[] {
  return fs.existsSync(folder) ? fs.readdirSync(folder).map((name) => path.join(folder, name)) : []
}

/** The lines of a conversation's newest transcript under `conversations`, which has a folder for each project. */
function linesOf(conversation: string, conversations: string): string[] {
  const newest = filesIn(conversations)
    .flatMap((project) => filesIn(path.join(project, 'chats')))
    .filter((file) => file.endsWith(`-${conversation.slice(0, 8)}.jsonl`))
    .sort()
    .at(-1)
  return newest === undefined ? [] : fs.readFileSync(newest, 'utf8').split('\n')
}

/**
 * When Gemini is ended in the middle of a turn, it strikes that whole turn from its transcript, the prompt too.
 * This gives the transcript as it was just before, or nothing if no turn was struck.
 */
export function withStruckTurn(conversation: string, conversations: string): string | undefined {
  const lines = linesOf(conversation, conversations)
  const lastSpoken = lines.findLastIndex((line) => /^\{"id":.{0,120}"type":"(user|gemini)"/.test(line))
  const rewind = lines.findIndex((line, index) => index > lastSpoken && line.startsWith(REWIND))
  return rewind < 0 ? undefined : `${lines.slice(0, rewind).join('\n')}\n`
}
