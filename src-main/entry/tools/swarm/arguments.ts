import { z } from 'zod'

// A session names what it is about; a folder stands for any number of files.
const MAX_PATHS = 2000
// Room for a whole issue, pasted in.
export const MAX_TEXT_LENGTH = 64 << 10

export const sessionArgument = z.string().optional().describe('Yours, if you have several.')

export const changesetArgument = z.string()
export const taskArgument = z.string().min(1).max(MAX_TEXT_LENGTH)
export const pathsArgument = z.array(z.string()).max(MAX_PATHS)
export const nameArgument = z.string().min(1).max(200)
