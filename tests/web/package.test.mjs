// The npm package: what a page fetches of it, and what `npm pack` makes of it.
import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { gzipSync } from 'node:zlib';
import { crate, levelText, writeKit } from '../e2e/editor.mjs';
import { assert, check, filesBelow, source } from '../e2e/support.mjs';
import { PACKAGE } from './browser.mjs';
import { openViewer, writeListing } from './viewer.mjs';

/** Of the editor's panels, its commands and its journal, of its script, and of the fonts. */
const EDITORS_WORDS = [
  'Inspector',
  'Palette',
  'Undo',
  'unsaved',
  'Open folder',
  'Inter Project',
  'Material Design Icons',
];

const ofPackage = (paths) => [...new Set(paths)].filter((path) => path.startsWith('/ensemble/'));
const read = (path) => readFileSync(join(PACKAGE, path.slice('/ensemble/'.length)));
const gzippedSize = (paths) => paths.reduce((sum, path) => sum + gzipSync(read(path)).length, 0);

function wordsIn(paths) {
  const bytes = Buffer.concat(paths.map(read));
  return EDITORS_WORDS.filter((word) => bytes.includes(word) || bytes.includes(word, 'utf16le'));
}

check(
  'a page fetches little, and nothing of the editor for the viewer',
  async (folder, context) => {
    writeKit(folder);
    writeListing(folder, 'kit');
    folder.write('yard.json', levelText([crate('a', [0, -1, 0])]));
    const viewer = await openViewer(folder, context);
    await viewer.open({ src: '/files/yard.json' });
    await viewer.open({ mode: 'walk' });
    await viewer.until('a walk', ({ walk }) => walk.tick > 0);
    const viewers = ofPackage(viewer.fetched.splice(0));

    await viewer.page.reload();
    viewer.fetched.length = 0;
    await viewer.page.evaluate(async () => {
      await import('/ensemble/editor.js');
      document.body.innerHTML = '<ensemble-editor src="/files/yard.json"></ensemble-editor>';
    });
    await viewer.event('ready');
    const editors = ofPackage(viewer.fetched);

    context.diagnostic(
      `gzipped: viewer ${gzippedSize(viewers)} bytes, editor ${gzippedSize(editors)}`,
    );
    assert(viewers.includes('/ensemble/wasm/view.wasm') && gzippedSize(viewers) < 350_000);
    assert(editors.includes('/ensemble/wasm/editor.wasm') && gzippedSize(editors) < 1_200_000);
    assert.deepEqual(wordsIn(viewers), []);
    assert.deepEqual(wordsIn(editors), EDITORS_WORDS);
    assert.deepEqual(
      [...viewers, ...editors].filter((path) => /decoders\/|draco|meshopt|images/.test(path)),
      [],
    );
  },
);

check('the tarball installs, with its types and its licences', async (folder) => {
  folder.env.npm_config_cache = folder.path('.npm');
  const npm = (...args) =>
    folder.exec('npm', [...args, '--offline', '--no-audit', '--no-update-notifier']);
  folder.write('package.json', { name: 'game', type: 'module' });
  const tarball = (await npm('pack', PACKAGE)).stdout.trim();
  await npm('install', `./${tarball}`);
  const installed = folder.path('node_modules/ensemble-3d');
  const files = filesBelow(installed).map((path) => relative(installed, path));
  const needed = [
    'README.md',
    'LICENSE',
    'licenses/OFL-1.1.txt',
    'wasm/view.wasm',
    'wasm/editor.wasm',
    'decoders/draco_decoder.wasm',
  ];
  assert.deepEqual(
    needed.filter((name) => !files.includes(name)),
    [],
  );
  const expected =
    /^(LICENSE|README\.md|package\.json|(licenses|contracts)\/.*|[\w/-]+\.(html|css|js|d\.ts|wasm))$/;
  assert.deepEqual(
    files.filter((name) => !expected.test(name)),
    [],
  );

  folder.write(
    'game.ts',
    `
    import type { Problem } from 'ensemble-3d';
    import 'ensemble-3d/view.js';
    import 'ensemble-3d/editor.js';
    const view = document.createElement('ensemble-view');
    view.load = async (path) => (path.endsWith('.json') ? '{}' : null);
    export const first: Problem | undefined = view.problems[0];
    document.querySelector('ensemble-editor')!.save = (path, bytes) => path + bytes.byteLength;
    // @ts-expect-error
    view.presets = [1];
    // @ts-expect-error
    view.save = () => {};
  `,
  );
  const flags = [
    '--noEmit',
    '--strict',
    '--module',
    'nodenext',
    '--target',
    'es2022',
    '--skipDefaultLibCheck',
  ];
  await folder.exec(process.execPath, [
    source('node_modules/typescript/bin/tsc'),
    ...flags,
    'game.ts',
  ]);
});
