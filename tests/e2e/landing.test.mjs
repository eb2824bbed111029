// --on and --preview, which every command that builds has, and render's --markers.
import { decode, ink } from './pictures.mjs';
import { assert, built, check } from './support.mjs';

const libraries = [{ name: 'kit', url: built('starter/kits/starter') }];
const level = (pieces, more = {}) => ({ name: 'a', libraries, pieces, ...more });
const CRATE = { id: 'crate', mesh: 'crate' };
const LAND = { id: 'land', at: [0, 5, 0], features: { ground: { color: '#00ff00' } } };
const SEA = { id: 'sea', at: [0, 8, 0], features: { water: {} } };

const inspect = (folder, flags, status = 0) =>
  folder.json(['inspect', 'a.json', '--json', ...flags], status);
const codes = ({ problems }) => problems.map(({ code }) => code);
const ids = ({ pieces }) => pieces.map(({ id }) => id);

async function shoot(folder, document, flags = []) {
  folder.write('a.json', document);
  await folder.run(['render', 'a.json', '-o', 'a.png', '--size', '160x120', ...flags]);
  return decode(folder.bytes('a.png'));
}

/** The mean place of the pixels that `wanted` accepts, and how many they are. */
function find(picture, wanted) {
  const found = { x: 0, y: 0, count: 0 };
  for (let y = 0; y < picture.height; y++) {
    for (let x = 0; x < picture.width; x++) {
      if (!wanted(picture.at(x, y))) continue;
      found.count++;
      found.x += (x - found.x) / found.count;
      found.y += (y - found.y) / found.count;
    }
  }
  return found;
}

const isGreen = ([r, g, b]) => g > r + 60 && g > b + 60;
const isPink = ([r, g, b]) => r > g + 60 && b > g + 60;

check('a level lands on the ground, water or meshes of --on', async (folder) => {
  const shelves = [20, 40].map((y) => ({ ...CRATE, id: `shelf${y}`, at: [3, y, 3], scale: 4 }));
  folder.write('a.json', level(shelves));
  const tops = (await inspect(folder, [])).pieces.map(({ bounds }) => bounds.max[1]);
  folder.write('world.json', level([LAND, SEA, ...shelves]));
  for (const [placement, y, problems] of [
    [{ mode: 'ground' }, 5, []],
    [{ mode: 'surface', offset: 1 }, 9, []],
    [{ mode: 'solid', from: 30 }, tops[0], []],
    [{ mode: 'solid', from: 99 }, tops[1], []],
    [{ mode: 'solid', from: 10 }, 5, ['placement-degraded']],
    [{ mode: 'free' }, 77, []],
  ]) {
    folder.write('a.json', level([CRATE], { placement }));
    const result = await inspect(folder, ['--on', 'world.json', '--at', '3,77,3']);
    assert.deepEqual(ids(result), ['crate']);
    // A crate's lid lies a little below its rim.
    const slack = y > 20 && y < 77 ? 0.3 : 1e-9;
    const actual = result.pieces[0].matrix[13];
    assert.ok(actual <= y + 1e-6 && actual >= y - slack, `${actual} for ${y}`);
    assert.deepEqual(codes(result), problems);
  }
});

check('the backdrop reaches no export, and only its errors are reported', async (folder) => {
  folder.write('a.json', level([CRATE]));
  folder.write('world.json', level([LAND, { id: 'odd', mesh: 'barrel', scale: [-1, 1, 1] }]));
  await folder.run(['export', 'a.json', '-o', 'alone.glb']);
  const { stderr } = await folder.run(['export', 'a.json', '-o', 'on.glb', '--on', 'world.json']);
  assert.equal(stderr, '');
  assert.deepEqual(folder.bytes('on.glb'), folder.bytes('alone.glb'));

  folder.write('world.json', level([{ id: 'lost', mesh: 'no-such-mesh' }]));
  const result = await inspect(folder, ['--on', 'world.json'], 1);
  assert.deepEqual(ids(result), ['crate']);
  assert.deepEqual(result.problems.map(({ code, file }) => [code, file]),
    [['unknown-mesh', 'world.json']]);
  assert.deepEqual(codes(await inspect(folder, ['--on', 'missing.json'], 2)), ['cannot-read']);
});

check('the backdrop is read with the same options', async (folder) => {
  folder.write('a.json', level([{ ...CRATE, library: 'kit' }]));
  folder.write('world.json', level([CRATE], { libraries: [{ name: 'town', url: 'gone' }] }));
  const flags = ['--on', 'world.json', '--library', `town=${libraries[0].url}`];
  assert.deepEqual(codes(await inspect(folder, flags)), []);
  await inspect(folder, flags.slice(0, 2), 1);
});

check('a picture shows the backdrop, and frames the level', async (folder) => {
  const far = { ...CRATE, at: [150, 5, 0] };
  const camera = { id: 'camera', at: [150, 5, 0], features: { camera: {} } };
  folder.write('world.json', level([LAND, far, camera]));
  const unseen = { ...CRATE, id: 'unseen', at: [-90, 0, 0], scale: 0 };
  const document = level([CRATE, unseen], { placement: { mode: 'ground' } });
  const picture = await shoot(folder, document, ['--on', 'world.json']);
  assert.ok(isGreen(picture.at(0, 0)));
  const crate = find(picture, ([r, g]) => r > g);
  assert.ok(crate.count > 4000 && Math.abs(crate.x - 80) < 5, JSON.stringify(crate));
});

check("the level's own sun, sky and camera win, whatever their ids", async (folder) => {
  const setting = (id, hour) => [
    { id: `${id}1`, at: [hour - 12, 3, 1], features: { sun: { intensity: hour / 10 } } },
    { id: `${id}2`, features: { skybox: { timeOfDay: hour } } },
    { id: `${id}3`, features: { camera: { distance: hour / 3, elevation: 5 } } },
  ];
  const document = level([CRATE, ...setting('z', 9)]);
  await shoot(folder, document);
  const alone = folder.bytes('a.png');
  folder.write('world.json', level(setting('a', 17)));
  await shoot(folder, document, ['--on', 'world.json']);
  assert.ok(folder.bytes('a.png').equals(alone));

  const bare = await shoot(folder, level([CRATE]));
  const borrowed = await shoot(folder, level([CRATE]), ['--on', 'world.json']);
  assert.notDeepEqual(borrowed.at(0, 0), bare.at(0, 0));
});

check('--preview builds the pieces of the preview too', async (folder) => {
  const document = level([CRATE], { preview: { pieces: [LAND] } });
  folder.write('a.json', document);
  assert.deepEqual(ids(await inspect(folder, [])), ['crate']);
  assert.deepEqual(ids(await inspect(folder, ['--preview'])).sort(), ['crate', 'land']);
  const above = ['--view', 'top', '--ortho'];
  const low = level([CRATE], { preview: { pieces: [{ ...LAND, at: [0, 0, 0] }] } });
  assert.ok(!isGreen((await shoot(folder, low, above)).at(0, 0)));
  assert.ok(isGreen((await shoot(folder, low, [...above, '--preview'])).at(0, 0)));
});

check('--markers shows each sort of marker, and changes nothing without one', async (folder) => {
  const ends = [-5, 5].map((x) => ({ id: `end${x}`, at: [x, 0, 0], features: { blip: {} } }));
  const flags = ['--markers', '--preset', 'combat'];
  for (const document of [
    level([], { points: [{ id: 'p', at: [9, 9, 9] }] }),
    level([], { zones: [{ id: 'z', at: [0, 0, 0], radius: 900 }] }),
    level([], { zones: [{ id: 'z', at: [0, 0, 0], size: [0.1, 0.2, 0.3] }] }),
    level([], { paths: [{ id: 'p', points: [[0, 0, 0], [0, 0, 0], [40, 0, 9]], closed: true }] }),
    level(ends, { links: [{ from: 'end-5', to: 'end5' }] }),
  ]) {
    assert.ok(find(await shoot(folder, document, flags), isGreen).count > 60);
  }
  const lamp = level([{ id: 'lamp', features: { lamp: { settings: { on: false } } } }]);
  const isYellow = ([r, g, b]) => r > 220 && g > 190 && b < 110;
  assert.ok(find(await shoot(folder, lamp, flags), isYellow).count > 40);

  const plain = level([], { points: [{ id: 'p', at: [0, 0, 0] }] });
  assert.equal(ink(await shoot(folder, plain)), 0);
  await shoot(folder, level([CRATE]));
  const unmarked = folder.bytes('a.png');
  await shoot(folder, level([CRATE]), flags);
  assert.ok(folder.bytes('a.png').equals(unmarked));
});

check('markers stand in their places, in a colour a kind, and show through walls', async (folder) => {
  const points = [
    { id: 'a', kind: 'spawn', at: [-6, 5, 0] },
    { id: 'b', kind: 'exit', at: [6, 5, 0] },
  ];
  const camera = { id: 'camera', at: [0, 5, 0], features: { camera: { distance: 24, heading: 90, elevation: 0 } } };
  const pixelsAside = (6 / 24) * (60 / Math.tan((25 * Math.PI) / 180));
  const wall = { ...CRATE, scale: [30, 20, 4] };
  for (const pieces of [[camera], [camera, wall]]) {
    const picture = await shoot(folder, level(pieces, { points }), ['--markers']);
    const below = { ...picture, height: 12, at: (x, y) => picture.at(x, y + 60) };
    const [spawn, exit] = [([r, g, b]) => g > r + 25 && g > b + 25, ([r, g, b]) => r > g + 25 && b > g]
      .map((color) => find(below, color).x);
    assert.ok(Math.abs(spawn - (79.5 - pixelsAside)) < 3, `${spawn}`);
    assert.ok(Math.abs(exit - (79.5 + pixelsAside)) < 3, `${exit}`);
  }
});

check("a point's arrow follows its facing", async (folder) => {
  const camera = { id: 'camera', features: { camera: { heading: 90, elevation: 0 } } };
  for (const yaw of [90, -90]) {
    const points = [{ id: 'a', at: [0, 99, 0], kind: 'first' }, { id: 'b', at: [0, 0, 0], facing: [0, yaw, 0] }];
    const picture = await shoot(folder, level([camera], { points }), ['--markers']);
    const { forward } = (await inspect(folder, [])).points[1];
    assert.ok((find(picture, isPink).x - 80) * forward[0] > 8);
  }
});
