appId: app.swarmdeck.desktop
directories: { output: dist }
artifactName: swarmdeck-${version}-${os}-${arch}.${ext}
icon: resources/icon.png
publish: null
files: [out, resources/icon.png, LICENSE]
extraResources: [{ from: resources/packaging/bin, to: bin }]

# The stdio relay is this app's binary, run as Node on out/main/cli.js. MCP clients keep both paths in their settings,
# so the files are not archived, and there is no AppImage or portable build, whose paths change with each start.
asar: false
electronFuses: { runAsNode: true }
# The native modules use Node-API: one build serves both Node and Electron.
npmRebuild: false

linux:
  target: [tar.gz]
  # `swarmdeck` is the command line.
  executableName: swarmdeck-desktop
  category: Development
mac:
  target: [dmg]
  category: public.app-category.developer-tools
  # Signed ad hoc: with no signature at all, Apple Silicon calls the app damaged, and it shows no notifications.
  identity: '-'
  # The hardened runtime is for notarizing, and would refuse native modules that are signed ad hoc.
  hardenedRuntime: false
win:
  # libsql has no build for Windows on Arm.
  target: [{ target: nsis, arch: [x64] }]
