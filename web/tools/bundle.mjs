// Writes the viewer's scripts as one small file, as every visitor fetches it: node bundle.mjs OUT
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

/** What is imported only when it is needed stays in lib/. */
const keepApart = {
  name: 'keep-apart',
  setup: ({ onResolve }) =>
    onResolve({ filter: /^\.\// }, ({ kind, path }) =>
      kind === 'dynamic-import' ? { path: `./${join('lib', path)}`, external: true } : undefined,
    ),
};

await build({
  entryPoints: [fileURLToPath(new URL('../view.js', import.meta.url))],
  outfile: process.argv[2],
  bundle: true,
  minify: true,
  format: 'esm',
  target: 'es2022',
  plugins: [keepApart],
  // The scripts of lib/ find their neighbours from there.
  banner: { js: 'const libraryFolder = new URL("lib/", import.meta.url).href;' },
  define: { 'import.meta.url': 'libraryFolder' },
  logLevel: 'warning',
});
