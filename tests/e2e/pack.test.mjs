// `ensemble pack`, and the pictures and the GLB of a world.
import { cpSync, existsSync } from 'node:fs';
import validator from 'gltf-validator';
import { decode, ink } from './pictures.mjs';
import { PROGRAM, assert, built, check, checkWithData, data, source } from './support.mjs';

const MUSEUM = source('examples/museum/museum.json');
const YARD = built('starter/standard-scene/yard.json');
const SMALL = ['--size', '96x54'];

async function picture(folder, file, ...options) {
  await folder.run(['render', file, '-o', 'out.png', ...SMALL, ...options]);
  return decode(folder.bytes('out.png'));
}

/** The share of pixels in which some channel differs by more than rounding. */
function difference(a, b) {
  let count = 0;
  for (let y = 0; y < a.height; y++) {
    for (let x = 0; x < a.width; x++) {
      count += Number(a.at(x, y).some((value, i) => Math.abs(value - b.at(x, y)[i]) > 2));
    }
  }
  return count / (a.width * a.height);
}

checkWithData('the packed pirate cove needs no other file to look the same', async (folder) => {
  cpSync(data('kits/kenney-pirate'), folder.path('kit'), { recursive: true });
  const cove = [data('ensembles/pirate-cove.json'), '--library', 'pirate=kit'];
  const original = await picture(folder, cove[0], ...cove.slice(1), '--time', '1');
  await folder.run(['pack', ...cove, '-o', 'cove.json']);
  folder.write('elsewhere/world.json', folder.bytes('cove.json'));
  const alone = ['--root', 'elsewhere', '--time', '1'];
  assert.ok(ink(original) > 2500);
  // Angles are written in another order and unit, which can round an edge the other way.
  assert.ok(difference(await picture(folder, 'elsewhere/world.json', ...alone), original) < 0.001);
});

check('a packed level gives the same bytes from any folder, and the same map', async (folder) => {
  cpSync(built('starter/kits'), folder.path('deep/kits'), { recursive: true });
  cpSync(built('starter/standard-scene'), folder.path('deep/levels'), { recursive: true });
  const { stdout } = await folder.run(['pack', YARD, '-o', 'a.json']);
  assert.match(stdout, /^Wrote a.json, with 1 place and \d+ models.\n$/);
  await folder.exec('sh', ['-c', 'cd deep/levels && "$0" pack yard.json -o ../b.json', PROGRAM]);
  assert.ok(folder.bytes('a.json').equals(folder.bytes('deep/b.json')));

  const map = ['--view', 'top', '--ortho', '--markers'];
  const packed = await picture(folder, 'a.json', ...map);
  const original = await picture(folder, YARD, ...map);
  assert.ok(ink(original) > 250);
  assert.ok(difference(packed, original) < 0.001);
});

check('pack says when it needs large limits, and refuses errors', async (folder) => {
  const libraries = [{ name: 'kit', url: built('starter/kits/starter') }];
  const pieces = Array.from({ length: 4097 }, (_, i) => ({ id: `p${i}`, mesh: 'post' }));
  folder.write('big.json', { name: 'big', libraries, pieces });
  assert.match((await folder.run(['pack', 'big.json', '-o', 'w.json'])).stdout, /"large"/);

  folder.write('bad.json', { name: 'bad', libraries, pieces: [{ id: 'a', mesh: 'psot' }] });
  const { problems } = await folder.json(['pack', 'bad.json', '-o', 'no.json', '--json'], 1);
  assert.deepEqual(problems.map(({ code }) => code), ['unknown-mesh']);
  assert.ok(!existsSync(folder.path('no.json')));

  const level = folder.write('one.json', { name: 'one', libraries, pieces: pieces.slice(0, 1) });
  await folder.run(['pack', level, '-o', level], 2);
  assert.equal(JSON.parse(folder.text(level)).name, 'one');
});

check('pack does not write JSON under the name of a GLB', async (folder) => {
  folder.write('level.json', { name: 'empty', pieces: [] });
  assert.match((await folder.run(['pack', 'level.json', '-o', 'w.GLB'], 2)).stderr, /world export/);
});

check('a transaction cannot leave a packed feature naming a removed piece', async (folder) => {
  const libraries = [{ name: 'kit', url: built('starter/kits/starter') }];
  const pieces = [
    { id: 'cell', mesh: 'post' },
    { id: 'gate', mesh: 'post', features: { protector: { source: 'cell' } } },
  ];
  folder.write('a.json', { name: 'a', libraries, pieces });
  await folder.run(['pack', 'a.json', '--preset', 'combat', '-o', 'w.json']);
  const { hash } = await folder.json(['world', 'compile', 'w.json']);
  const remove = (ids, status) => {
    const operations = ids.map((entityId) => ({ op: 'remove', entityId }));
    folder.write('t.json', { baseRevision: 0, baseHash: hash, operations });
    return folder.json(['world', 'apply', 'w.json', 't.json', 'next.json'], status);
  };
  assert.deepEqual((await remove(['cell'], 1)).problems.map(({ code }) => code), ['unknown-ref']);
  assert.ok(!existsSync(folder.path('next.json')));
  assert.equal((await remove(['cell', 'gate'], 0)).revision, 1);
});

check('each place of the museum has a picture of its own', async (folder) => {
  const start = await picture(folder, MUSEUM);
  const annex = await picture(folder, MUSEUM, '--place', 'annex');
  assert.ok(ink(start) > 2500 && ink(annex) > 2500);
  assert.ok(difference(start, annex) > 0.9);
  const render = (...words) => folder.run(['render', ...words, '-o', 'out.png'], 2);
  assert.match((await render(MUSEUM, '--place', 'attic')).stderr, /gallery or annex/);
  assert.match((await render(MUSEUM, '--at', '1,0,0')).stderr, /--at is for an ensemble/);
  assert.match((await render(YARD, '--place', 'yard')).stderr, /is for a world document/);
});

check('commands for ensembles say that they were given a world', async (folder) => {
  const commands = ['check', 'inspect', 'flatten', 'fetch', 'export -o a.glb', 'pack -o a.json'];
  for (const [name, ...options] of commands.map((command) => command.split(' '))) {
    const { stderr } = await folder.run([name, MUSEUM, ...options], 1);
    assert.match(stderr, /^[^\n]*this is a world document[^\n]*\[not-an-ensemble\]\n$/, name);
  }
});

async function exported(folder, world, name) {
  await folder.run(['world', 'export', world, name]);
  const bytes = folder.bytes(name);
  const { issues } = await validator.validateBytes(new Uint8Array(bytes), { maxIssues: 0 });
  assert.deepEqual(issues.messages.filter(({ severity }) => severity === 0).slice(0, 5), []);
  return JSON.parse(bytes.toString('utf8', 20, 20 + bytes.readUInt32LE(12)));
}

check('a world exports as a valid GLB, with a scene a place', async (folder) => {
  const gltf = await exported(folder, MUSEUM, 'museum.glb');
  assert.deepEqual(gltf.scenes.map(({ name }) => name), ['gallery', 'annex']);
  const node = (name) => gltf.nodes.find((each) => each.name === name);
  const material = (name) => gltf.materials[gltf.meshes[node(name).mesh].primitives[0].material];
  assert.deepEqual(material('switch').pbrMetallicRoughness.baseColorFactor, [1, 0.1, 0.05, 1]);
  assert.deepEqual(material('switch').emissiveFactor, [1, 0.1, 0.05]);
  assert.equal(node('door').extras.hinge.key, 'key');
  assert.ok(node('door').children.includes(gltf.nodes.indexOf(node('door-knob'))));

  await folder.run(['pack', built('starter/level.json'), '-o', 'harbour.json']);
  assert.ok((await exported(folder, 'harbour.json', 'harbour.glb')).animations.length > 0);
});
