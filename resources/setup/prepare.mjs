// npm runs this before it packs, and in its clone of a git URL.
import { ensureBuilt } from './project.mjs'

ensureBuilt()
