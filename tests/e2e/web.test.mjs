// `ensemble web`. tests/web/site.test.mjs opens what it writes in a browser.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { boxes, crate, levelText, writeKit } from './editor.mjs';
import { PROGRAM, assert, check } from './support.mjs';
import { useTinyPackage } from './web.mjs';

const KIT = 'kits/é #1 100%';

function namesIn(folder, inside) {
  return readdirSync(folder.path(inside))
    .sort()
    .flatMap((name) =>
      statSync(folder.path(`${inside}/${name}`)).isDirectory()
        ? namesIn(folder, `${inside}/${name}`).map((below) => `${name}/${below}`)
        : [name],
    );
}

const contents = (folder, inside) =>
  namesIn(folder, inside).map((name) => [name, folder.text(`${inside}/${name}`)]);
const siteOf = (folder) => JSON.parse(folder.text('site/site.json'));

function writeYard(folder, members) {
  useTinyPackage(folder);
  writeKit(folder);
  folder.write('level.json', levelText([crate('a', [0, 0, 0])], members));
}

check('a site holds what the level needs, and with the editor whole libraries', async (folder) => {
  useTinyPackage(folder);
  for (const name of ['crate', 'gate', 'drone', 'tree', 'unused'])
    folder.write(`work/${KIT}/${name}.glb`, boxes({ name }));
  for (const name of ['License.txt', 'sources.blend']) folder.write(`work/${KIT}/${name}`, name);
  folder.write('work/game/ensemble.project.json', {
    libraries: { kit: `../${KIT}` },
    scenarios: ['raid.json'],
  });
  folder.write('work/game/raid.json', {
    name: 'raid',
    seconds: 1,
    steps: [{ at: 0, do: 'spawn', mesh: 'drone' }],
  });
  const gate = { id: 'gate', mesh: 'gate', features: { portal: { place: 'wood' } } };
  const name = '<script>alert(1)</script>';
  folder.write('work/game/levels/yard.json', {
    name,
    pieces: [gate, { id: 'pile', ensemble: 'parts/pile' }],
  });
  folder.write('work/game/levels/parts/pile.json', { name: 'pile', pieces: [crate('a')] });
  folder.write('work/game/levels/wood.json', {
    name: 'wood',
    pieces: [{ id: 'oak', mesh: 'tree' }],
  });
  folder.write('work/game/levels/draft.json', {});

  await folder.run(['web', 'work/game/levels/yard.json', '-o', 'site']);
  const kit = ['License.txt', 'crate.glb', 'drone.glb', 'gate.glb', 'tree.glb'];
  const game = [
    'ensemble.project.json',
    'levels/parts/pile.json',
    'levels/wood.json',
    'levels/yard.json',
    'raid.json',
  ];
  const needed = [...game.map((file) => `game/${file}`), ...kit.map((file) => `${KIT}/${file}`)];
  const listing = `${KIT}/ensemble.files.json`;
  assert.deepEqual(namesIn(folder, 'site/files').sort(), [...needed, listing].sort());
  for (const file of needed)
    assert(folder.bytes(`site/files/${file}`).equals(folder.bytes(`work/${file}`)));
  const sizes = (start, names) =>
    Object.fromEntries(names.map((file) => [file, folder.bytes(`${start}/${file}`).length]));
  assert.deepEqual(
    JSON.parse(folder.text(`site/files/${listing}`)).files,
    sizes(`work/${KIT}`, kit),
  );
  const { title, level, editor, files } = siteOf(folder);
  assert.deepEqual(
    [title, level, editor, files],
    [name, '/game/levels/yard.json', false, sizes('work', needed)],
  );
  assert.doesNotMatch(folder.text('site/index.html'), /alert/);
  assert.deepEqual(namesIn(folder, 'site/ensemble'), [
    'diagnostics.html',
    'lib/start.js',
    'view.js',
  ]);

  await folder.run(['web', folder.path('work/game/levels/yard.json'), '-o', 'site', '--editor']);
  assert.deepEqual(
    namesIn(folder, 'site/files').sort(),
    [...needed, listing, `${KIT}/unused.glb`].sort(),
  );
  assert(siteOf(folder).editor && existsSync(folder.path('site/ensemble/wasm/editor.wasm')));
});

check('options, fetched libraries and absolute paths carry over', async (folder) => {
  const url = 'https://example.invalid/boat.glb';
  const libraries = [
    { name: 'kit', url: 'nowhere' },
    { name: 'sea', url },
    { name: 'far', url: folder.path('far.glb') },
  ];
  writeYard(folder, { libraries });
  const cached = `${createHash('sha256').update(url).digest('hex').slice(0, 32)}/boat.glb`;
  folder.write(`.cache/ensemble/${cached}`, boxes({ name: 'boat' }));
  folder.write('far.glb', boxes({ name: 'far' }));
  folder.write('rules/other.json', {});
  await folder.run([
    'web',
    'level.json',
    '-o',
    'site',
    '--library',
    'kit=kit',
    '--preset',
    'combat',
    '--project',
    'rules/other.json',
  ]);
  const site = siteOf(folder);
  assert.deepEqual(
    [site.libraries, site.presets, site.project],
    [{ kit: '/kit' }, ['combat'], '/rules/other.json'],
  );
  const paths = [
    `.cache/${cached}`,
    'kit/crate.glb',
    'level.json',
    'rules/other.json',
    folder.path('far.glb').slice(1),
  ];
  assert.deepEqual(Object.keys(site.files), paths.sort());
  assert.deepEqual(namesIn(folder, 'site/fetched'), [cached]);
});

check('a world document needs only itself', async (folder) => {
  writeYard(folder);
  await folder.run(['pack', 'level.json', '-o', 'world.json']);
  await folder.run(['web', 'world.json', '-o', 'site']);
  assert.deepEqual(namesIn(folder, 'site/files'), ['world.json']);
  await folder.run(['web', 'world.json', '-o', 'site', '--editor'], 2);
});

check('it replaces and removes only what it wrote', async (folder) => {
  writeYard(folder);
  folder.write('site/index.html', 'mine');
  assert.match(
    (await folder.run(['web', 'level.json', '-o', 'site'], 2)).stderr,
    /index.html.*left as it is/,
  );
  assert.deepEqual(contents(folder, 'site'), [['index.html', 'mine']]);

  folder.write('out/CNAME', 'mine');
  await folder.run(['web', 'level.json', '-o', 'out']);
  const plain = namesIn(folder, 'out');
  await folder.run(['web', 'level.json', '-o', 'out', '--editor']);
  folder.write('out/files/kit/notes.txt', 'mine');
  symlinkSync('../site', folder.path('out/link'));
  const { written } = JSON.parse(folder.text('out/ensemble.written.json'));
  folder.write('out/ensemble.written.json', {
    written: [...written, '../site/index.html', 'link/index.html', folder.path('level.json')],
  });
  await folder.run(['web', 'level.json', '-o', 'out']);
  assert.deepEqual(
    namesIn(folder, 'out').sort(),
    [...plain, 'files/kit/notes.txt', 'link/index.html'].sort(),
  );
  assert(existsSync(folder.path('level.json')) && !existsSync(folder.path('out/ensemble/wasm')));
});

check('a failure leaves no site, or the old one', async (folder) => {
  writeYard(folder);
  await folder.run(['web', 'level.json', '-o', 'site']);
  const before = contents(folder, 'site');
  folder.write('level.json', levelText([crate('b', [0, 0, 0])]));
  folder.write('package/view.js', 'x'.repeat(100_000));
  const onSmallDisk = (out) =>
    folder.exec('sh', ['-c', 'ulimit -f 16; exec "$0" web level.json -o "$1"', PROGRAM, out], 2);
  await onSmallDisk('site');
  await onSmallDisk('new/site');
  folder.write('level.json', levelText([{ id: 'a', mesh: 'none' }]));
  await folder.run(['web', 'level.json', '-o', 'site'], 1);
  assert.deepEqual(contents(folder, 'site'), before);
  assert.deepEqual(readdirSync(folder.root).sort(), ['kit', 'level.json', 'package', 'site']);
});

check('without the package it says how to build it', async (folder) => {
  writeYard(folder);
  folder.env.ENSEMBLE_WEB = folder.path('kit');
  assert.match(
    (await folder.run(['web', 'level.json', '-o', 'site'], 1)).stderr,
    /\.\/dev web.*missing-package/,
  );

  // An installed program has it in share/, which is found from wherever the program lies.
  delete folder.env.ENSEMBLE_WEB;
  await folder.exec('sh', [
    '-c',
    'mkdir -p usr/bin && (ln "$0" usr/bin || cp "$0" usr/bin)',
    PROGRAM,
  ]);
  const installed = (status) =>
    folder.exec('usr/bin/ensemble', ['web', 'level.json', '-o', 'site'], status);
  assert.match((await installed(1)).stderr, /\.\/dev web.*missing-package/);
  folder.write('usr/share/ensemble/web/lib/start.js', 'installed');
  await installed(0);
  assert.equal(folder.text('site/ensemble/lib/start.js'), 'installed');
});
