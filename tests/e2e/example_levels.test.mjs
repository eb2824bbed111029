// The example levels, where the build leaves them: beside the starter kit.
import { readdirSync } from 'node:fs';
import { assert, built, check } from './support.mjs';

const FOLDERS = ['botanic-garden', 'crypt', 'dungeon', 'fortress', 'ocean-rig', 'standard-scene', 'village'];
const example = (...parts) => built('starter', ...parts);
const HILLSIDE = example('village/hillside.json');

const byId = (pieces) => new Map(pieces.map((piece) => [piece.id, piece]));
const inspect = (folder, ...args) => folder.json(['inspect', ...args, '--json']);

check('every example is free of problems, and in the house layout', async (folder) => {
  const files = FOLDERS.flatMap((name) =>
    readdirSync(example(name))
      .filter((file) => file.endsWith('.json'))
      .map((file) => example(name, file)),
  );
  const levels = files.filter((file) => !/(ensemble\.project|walkthrough)\.json$/.test(file));
  assert.ok(levels.length > FOLDERS.length);
  await folder.run(['check', '--strict', example('level.json'), ...levels]);
  await folder.run(['fmt', '--check', example('level.json'), ...files]);
});

for (const name of ['village', 'dungeon', 'fortress']) {
  check(`the flattened ${name} has the same pieces`, async (folder) => {
    const path = example(name, `${name}.json`);
    const options = ['--project', example(name, 'ensemble.project.json')];
    if (name === 'village') options.push('--on', HILLSIDE, '--at', '-20,0,-270');
    await folder.run(['flatten', path, '-o', 'flat.json']);
    assert.doesNotMatch(folder.text('flat.json'), /"(ensemble|tiles|scatter)": ["{]/);

    const nested = byId((await inspect(folder, path, ...options)).pieces);
    const flat = byId((await inspect(folder, 'flat.json', ...options)).pieces);
    assert.ok(nested.size > 100);
    assert.deepEqual([...flat.keys()].sort(), [...nested.keys()].sort());
    for (const [id, piece] of nested) {
      const twin = flat.get(id);
      for (const key of ['mesh', 'role', 'parent', 'features']) {
        assert.deepEqual(twin[key], piece[key], `the ${key} of ${id}`);
      }
      const isSame = piece.matrix.every((value, i) => Math.abs(value - twin.matrix[i]) < 1e-6);
      assert.ok(isSame, `${id} has moved`);
    }
  });
}

check("the village's roads are level at any site, and its woods are not", async (folder) => {
  for (const site of ['-20,0,-270', '290,0,110']) {
    const village = example('village/village.json');
    const { pieces, placement } = await inspect(folder, village, '--on', HILLSIDE, '--at', site);
    const rises = (prefix) =>
      pieces
        .filter((piece) => piece.id.startsWith(prefix))
        .map((piece) => Math.abs(piece.matrix[13] - placement.y));
    assert.equal(placement.mode, 'ground');
    assert.ok(rises('roads/').length > 30);
    assert.ok(Math.max(...rises('roads/')) < 1e-6);
    assert.ok(Math.max(...rises('pinewood/')) > 2);
    assert.ok(Math.min(...pieces.map((piece) => piece.matrix[13])) > 0, 'a piece is in the lake');
  }
});

check('the night raid toughens the fortress, and keeps one zone', async (folder) => {
  const raid = await inspect(folder, example('fortress/night-raid.json'));
  assert.equal(byId(raid.pieces).get('beacon').features.destroyable.hp, 120 * 1.5);
  assert.deepEqual(raid.objectives, ['west/pump', 'beacon']);
  assert.deepEqual(
    raid.zones.map((zone) => zone.id),
    ['air-cover'],
  );
});

check('standard_scene lands a level on the scene that it embeds', async (folder) => {
  const yard = example('standard-scene/yard.json');
  const { stdout, stderr } = await folder.exec(built('examples/standard_scene'), [yard]);
  for (const feature of ['sun', 'skybox', 'ground', 'camera']) {
    assert.ok(stdout.includes(` +${feature}`), feature);
  }
  assert.match(stdout, /^cottage at 0 0 -1$/m);
  assert.equal(stderr, '');
});

check("the ocean rig's four scenarios pass", async (folder) => {
  const { scenarios } = await folder.json(['run', example('ocean-rig/ocean-rig.json'), '--json']);
  assert.deepEqual(
    scenarios.map((scenario) => scenario.passed),
    [true, true, true, true],
  );
});
