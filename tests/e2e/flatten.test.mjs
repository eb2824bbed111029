// Nested levels through the command: flatten, and what stays a warning.
import { existsSync, symlinkSync } from 'node:fs';
import { assert, built, check } from './support.mjs';

const libraries = [{ name: 'starter', url: built('starter/kits/starter') }];
const level = (pieces, rest = {}) => ({ name: 'test', libraries, pieces, ...rest });
const crate = { id: 'a', mesh: 'crate' };
const told = ({ problems }) => problems.map((problem) => `${problem.severity} ${problem.code}`);

check('a flattened encounter lands where the encounter does', async (folder) => {
  folder.write('hill.json', level([{ id: 'land', features: { terrain: {} } }]));
  folder.write('hut.json', level([crate], { placement: { mode: 'ground' } }));
  folder.write('raid.json', { name: 'raid', encounter: 'hut', at: [300, 0, 100], objectives: ['a'] });
  assert.match((await folder.run(['flatten', 'raid.json', '-o', 'flat.json'])).stderr, /objectives-dropped/);
  const height = async (file, ...flags) =>
    (await folder.json(['inspect', file, '--json', '--on', 'hill.json', ...flags])).pieces[0].matrix[13];
  const expected = await height('hut.json', '--at', '300,0,100');
  assert.ok(expected > 1);
  assert.deepEqual([await height('raid.json'), await height('flat.json')], [expected, expected]);
});

check('points, zones and paths rise with a province, nested or flat', async (folder) => {
  const province = { footprint: [[10, 10], [-10, 10], [-10, -10], [10, -10]], amplitude: 40,
    shape: [[0, 0.75], [1, 0.75]], falloff: [[0, 1], [0.9, 1], [1, 0]] };
  folder.write('plain.json', level([{ id: 'land', at: [0, 5, 0], features: { ground: {} } }]));
  folder.write('hut.json', level([crate], {
    points: [{ id: 'p', at: [0, 1, 0] }],
    zones: [{ id: 'z', at: [0, 2, 0], radius: 1 }],
    paths: [{ id: 'r', points: [[0, 3, 0], [50, 3, 0]] }],
  }));
  folder.write('town.json', level([{ id: 'v', features: { province } }, { id: 'x', ensemble: 'hut' }]));
  await folder.run(['flatten', 'town.json', '-o', 'flat.json']);
  for (const file of ['town.json', 'flat.json']) {
    const { points, zones, paths } = await folder.json(['inspect', file, '--json', '--on', 'plain.json']);
    assert.deepEqual([points[0].at, zones[0].at, ...paths[0].points].map((at) => at[1]), [16, 17, 18, 3], file);
  }
});

check('what the player walks through stays so when it is flattened', async (folder) => {
  folder.write('mist.json', level([{ ...crate, features: { collidable: false } }]));
  const flat = JSON.parse((await folder.run(['flatten', 'mist.json'])).stdout);
  assert.deepEqual(flat.pieces[0].features, { collidable: false });
});

check('flatten writes nothing that would not load', async (folder) => {
  folder.write('sky.json', level([{ id: 'c', features: { clouds: { coverage: 0.8 } } }]));
  folder.write('storm.json', { name: 'storm', encounter: 'sky', multiply: { 'clouds.coverage': 2 } });
  assert.deepEqual(told(await folder.json(['flatten', 'storm.json', '-o', 'flat.json', '--json'], 1)), ['error cannot-flatten']);
  assert.ok(!existsSync(folder.path('flat.json')));
});

check('whatever is wrong in a preview is a warning', async (folder) => {
  folder.write('torn.json', '{');
  const huge = { id: 'w', features: { tiles: { set: 'starter/road', area: [[0, 0, 9000, 9000]] } } };
  folder.write('a.json', level([crate], { preview: { pieces: [{ id: 'x', ensemble: 'torn' }, huge] } }));
  const scene = await folder.json(['inspect', 'a.json', '--json', '--preview']);
  assert.deepEqual([scene.pieces.length, told(scene)], [1, ['warning nested-too-large', 'warning syntax']]);
});

check('what could not be read does not accuse the ids inside it', async (folder) => {
  const hall = { id: 'h', features: { tiles: { set: 'web/room', area: [[0, 0, 2, 2]] } } };
  folder.write('a.json', { name: 'a', libraries: [{ name: 'web', url: 'https://kits.example/a.glb' }],
    pieces: [hall], links: [{ from: 'h/0_0', to: 'h/1_1' }] });
  assert.deepEqual(told(await folder.json(['check', 'a.json', '--json'])), ['warning library-unavailable']);
});

check('an override can replace a missing child', async (folder) => {
  folder.write('hut.json', level([crate]));
  folder.write('plot.json', level([{ id: 'q', ensemble: 'gone' }]));
  folder.write('a.json', level([{ id: 'x', ensemble: 'plot', overrides: { q: { ensemble: 'hut' } } }]));
  assert.deepEqual((await folder.json(['inspect', 'a.json', '--json'])).pieces.map(({ id }) => id), ['x/q/a']);
});

check('a child behind a link reads from its own folder', async (folder) => {
  folder.write('parts/hut.json', level([crate]));
  folder.write('parts/plot.json', level([{ id: 'q', ensemble: 'hut' }]));
  symlinkSync('parts/plot.json', folder.path('plot.json'));
  folder.write('a.json', level([{ id: 'x', ensemble: 'plot' }, { id: 'y', ensemble: 'parts/plot' }]));
  assert.deepEqual((await folder.json(['inspect', 'a.json', '--json'])).pieces.map(({ id }) => id), ['x/q/a', 'y/q/a']);
});

check('scales that multiply past a float are an error', async (folder) => {
  folder.write('a.json', level([{ ...crate, scale: 1e30 }], { scale: 1e30 }));
  assert.deepEqual(told(await folder.json(['check', 'a.json', '--json'], 1)), ['error bad-scale']);
});
