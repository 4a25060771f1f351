import { z } from 'zod'

// A session names what it is about; a folder stands for any number of files.
const MAX_PATHS = 2000
// Room for a whole issue, pasted in.
export const MAX_TEXT_LENGTH = 64 << 10

export const sessionArgument = z
  .string()
  .optional()
  .describe('The session to act for. Needed only if you have several live ones.')

export const changesetArgument = z.string().describe('The id that commit_and_land answered with.')
export const taskArgument = z.string().min(1).max(MAX_TEXT_LENGTH)
export const pathsArgument = z.array(z.string()).max(MAX_PATHS)
export const nameArgument = z.string().min(1).max(200)
