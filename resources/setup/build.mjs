import { build, ensureDependencies } from './project.mjs'

ensureDependencies()
build()
