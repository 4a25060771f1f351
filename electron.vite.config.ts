import { fileURLToPath } from 'node:url'
import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'
import bundleSyntax from './resources/setup/syntax-bundle.mjs'

const at = (name: string): string => fileURLToPath(new URL(name, import.meta.url))
const resolve = { alias: { '@shared': at('src-shared') } }

export default defineConfig({
  // `dependencies` in package.json are the native modules, which stay outside. Everything else is bundled.
  main: {
    resolve,
    plugins: [{ name: 'syntax-bundle', writeBundle: bundleSyntax }],
    // ws probes for two optional native speed-ups, which a bundle would replace with empty stand-ins.
    define: { 'process.env.WS_NO_BUFFER_UTIL': 'true', 'process.env.WS_NO_UTF_8_VALIDATE': 'true' },
    build: {
      target: 'node20.19',
      rolldownOptions: {
        input: {
          desktop: at('src-main/start/desktop/main.ts'),
          cli: at('src-main/start/cli/main.ts'),
          hook: at('src-main/start/hook/main.ts'),
          'demo-agent': at('src-main/start/demo/launched-agent.ts'),
        },
        output: {
          format: 'es',
          // Beside the entries, so that `import.meta.url` leads to the same folder from every module.
          chunkFileNames: '[name]-[hash].js',
          postBanner: ({ fileName }) => (fileName === 'cli.js' ? '#!/usr/bin/env node' : ''),
        },
      },
    },
  },
  preload: {
    resolve,
    build: {
      externalizeDeps: false,
      // A sandboxed preload cannot be an ES module.
      rolldownOptions: {
        input: { preload: at('src-main/start/desktop/preload.ts') },
        output: { format: 'cjs', entryFileNames: '[name].cjs' },
      },
    },
  },
  renderer: {
    root: at('src-renderer'),
    resolve,
    plugins: [react()],
    build: {
      // The same files are served to browsers.
      target: 'es2023',
      minify: true,
      // The content security policy allows no data: fonts.
      assetsInlineLimit: 0,
      chunkSizeWarningLimit: 2000,
      outDir: at('out/renderer'),
      rolldownOptions: { input: at('src-renderer/index.html') },
    },
  },
})
