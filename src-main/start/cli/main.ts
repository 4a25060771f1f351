// This file runs on any Node, so that an old one gets a sentence and no syntax error.
const [major = 0, minor = 0] = process.versions.node.split('.').map(Number)

if (major < 20 || (major === 20 && minor < 19)) {
  process.stderr.write(`swarmdeck: Node 20.19 or later is needed; this is ${process.version}.\n`)
  process.exitCode = 1
} else {
  void import('./program').then(({ runCommandLine }) => runCommandLine(process.argv.slice(2)))
}
