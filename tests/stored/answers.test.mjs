// The command reads in the stored files all that the release which made them did.
import { cpSync, existsSync, readFileSync, readdirSync, rmSync } from 'node:fs';
import { Site } from '../../web/lib/site.js';
import { assert, check, source } from '../e2e/support.mjs';
import { useTinyPackage } from '../e2e/web.mjs';

const stored = (name = '') => source('tests/stored', name);

/** An object may have gained members since, and a number may differ in its last bits. */
function assertHolds(actual, expected, path) {
  if (typeof expected === 'number' && typeof actual === 'number') {
    assert.ok(Math.abs(actual - expected) <= 1e-9, `${path} is ${actual}, and was ${expected}`);
  } else if (expected && actual && typeof expected === 'object') {
    assert.equal(actual.length, expected.length, `${path} has another length`);
    for (const key in expected) assertHolds(actual[key], expected[key], `${path}/${key}`);
  } else {
    assert.equal(actual, expected, `${path} is ${actual}, and was ${expected}`);
  }
}

for (const name of readdirSync(stored()).filter((file) => /^answers-.*\.json$/.test(file))) {
  check(`the command answers as in ${name}`, async (folder, context) => {
    cpSync(stored(), folder.root, { recursive: true });
    folder.env.XDG_CACHE_HOME = folder.path('cache-1');
    for (const [call, answer] of Object.entries(JSON.parse(folder.text(name)))) {
      rmSync(folder.path('out.json'), { force: true });
      await context.test(call, async () =>
        assertHolds(await folder.json(call.split(' ')), answer, ''),
      );
    }
  });
}

check('an old site is replaced, and what else is in it stays', async (folder) => {
  const record = readFileSync(stored('site-record-1.json'));
  for (const name of [...JSON.parse(record).written, 'CNAME']) folder.write(`site/${name}`, 'old');
  folder.write('site/ensemble.written.json', record);
  folder.write('level.json', { name: 'new', pieces: [{ id: 'sun', features: { sun: {} } }] });
  useTinyPackage(folder);
  await folder.run(['web', 'level.json', '-o', 'site']);
  assert.match(folder.text('site/index.html'), /^<!doctype/);
  assert.ok(!existsSync(folder.path('site/files/fort.json')));
  assert.equal(folder.text('site/CNAME'), 'old');
});

check("a page reads the listing of a library's folder", async (_, context) => {
  context.mock.method(globalThis, 'fetch', async (url) => {
    assert.equal(url, '/blocks/ensemble.files.json');
    return new Response(readFileSync(stored('site-listing-1.json')));
  });
  const sizes = {};
  const { names } = await new Site('').look('/blocks', (path, { size }) => (sizes[path] = size));
  assert.deepEqual(names, ['crate.gltf', 'ensemble.kit.json', 'post.gltf', 'wall.gltf']);
  assert.equal(
    sizes['/blocks/post.gltf'],
    readFileSync(stored('project-1/blocks/post.gltf')).length,
  );
});
