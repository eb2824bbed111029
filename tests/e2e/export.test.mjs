// `ensemble export`, held to the Khronos glTF validator and to an independent reader's numbers.
import { readFileSync } from 'node:fs';
import validator from 'gltf-validator';
import { assert, check, checkWithData, data, source } from './support.mjs';

/** Exports a level, insists that the validator finds no error, and gives the GLB's JSON. */
async function exported(folder, level, { status = 0, options = [] } = {}) {
  await folder.run(['export', folder.write('a.json', level), '-o', 'out.glb', ...options], status);
  const bytes = folder.bytes('out.glb');
  const { issues } = await validator.validateBytes(new Uint8Array(bytes), { maxIssues: 0 });
  const errors = issues.messages.filter((message) => message.severity === 0);
  assert.deepEqual(errors.slice(0, 5), [], level.name);
  return JSON.parse(bytes.toString('utf8', 20, 20 + bytes.readUInt32LE(12)));
}

const meshesOf = async (folder, ...args) => (await folder.json(['kit', ...args, '--json'])).meshes;

function assertSameBox(actual, expected, what) {
  const size = Math.hypot(...expected.max.map((value, i) => value - expected.min[i]));
  for (const corner of ['min', 'max']) {
    const gap = Math.hypot(...actual[corner].map((value, i) => value - expected[corner][i]));
    assert.ok(gap <= 1e-4 * size, `${what}: ${corner} ${actual[corner]}, not ${expected[corner]}`);
  }
}

checkWithData('every mesh of the real kits exports validly, sharing its texture', async (folder) => {
  for (const kit of ['pirate', 'mini-dungeon', 'city-roads', 'city-commercial']) {
    const url = data('kits', `kenney-${kit}`);
    const meshes = await meshesOf(folder, url);
    const pieces = meshes.flatMap(({ name }, i) => [
      { id: name, mesh: name, at: [i, 0, 0], rot: [0, 7 * i, 0] },
      { id: `${name}-mirrored`, mesh: name, parent: name, scale: [-1, 2, 1] },
    ]);
    const libraries = [{ name: 'kit', url, scale: 1.5 }];
    const file = await exported(folder, { name: kit, libraries, pieces });
    assert.equal(file.images.length, 1, kit);
    for (const { id } of pieces) {
      assert.equal(file.nodes.filter((node) => node.name === id).length, 1, id);
    }
    const clips = meshes.flatMap((mesh) => mesh.clips);
    assert.equal(file.animations?.length ?? 0, 2 * clips.length, kit);
    const [whole] = await meshesOf(folder, 'out.glb', '--scene');
    assert.equal(whole.triangles, 2 * meshes.reduce((sum, mesh) => sum + mesh.triangles, 0), kit);
  }
});

checkWithData('every sample exports validly, with its shape and its clips', async (folder) => {
  const { files } = JSON.parse(readFileSync(data('expected.json'), 'utf8'));
  const samples = Object.entries(files).filter(([name]) => name.startsWith('gltf/'));
  assert.ok(samples.length > 30);
  for (const [name, expected] of samples) {
    // As a folder library, each file is its whole default scene.
    const [, url, mesh] = /^(.*)\/(.*)\.gl(?:b|tf)$/.exec(data(name)) ?? [];
    await exported(folder, { name, libraries: [{ name: 'k', url }], pieces: [{ id: 'p', mesh }] });
    const [whole] = await meshesOf(folder, 'out.glb', '--scene');
    assert.equal(whole.triangles, expected.triangles, name);
    assertSameBox(whole.bounds, expected.boundsTrianglesOnly ?? expected.bounds, name);
    assert.deepEqual(
      whole.clips.map((clip) => [clip.name, clip.seconds.toFixed(3)]),
      expected.animations.map((clip) => [`p:${clip.name}`, clip.duration.toFixed(3)]),
    );
  }
});

checkWithData('a skinned node brings the joints that lie outside it', async (folder) => {
  const url = data('gltf/Fox/glTF-Binary/Fox.glb');
  const pieces = [{ id: 'p', mesh: 'fox' }];
  const file = await exported(folder, { name: 'a', libraries: [{ name: 'k', url }], pieces });
  assert.equal(file.skins[0].joints.length, 24);
  assert.equal(file.animations.length, 3);
});

check('a careless model comes out valid', async (folder) => {
  const uri = (bytes) => `data:;base64,${Buffer.from(bytes).toString('base64')}`;
  const numbers = new Float32Array([0, 0, 0, 2, 0, 0, 0, 2, 0, -1, 1, 1, 0, 0, 0]);
  const floats = (type, byteOffset) => ({
    bufferView: 0, componentType: 5126, type, byteOffset, count: 3,
  });
  // Normals of any length, colours past 1, a texture with no UVs, and keys that repeat.
  folder.write('kit/odd.gltf', {
    asset: { version: '2.0' },
    buffers: [{ byteLength: 60, uri: uri(numbers.buffer) }],
    bufferViews: [{ buffer: 0, byteLength: 60 }],
    accessors: [floats('VEC3', 0), floats('SCALAR', 36), floats('VEC4', 0)],
    images: [{ uri: uri(readFileSync(source('tests/kit/images/six.webp'))) }],
    textures: [{ source: 0 }],
    materials: [{
      emissiveTexture: { index: 0, texCoord: 1 },
      emissiveFactor: [2, 0, 0],
      extensions: { KHR_materials_emissive_strength: { emissiveStrength: 4 } },
    }],
    meshes: [{
      primitives: [{ attributes: { POSITION: 0, NORMAL: 0, COLOR_0: 0 }, material: 0, targets: [{}] }],
    }],
    nodes: [{ mesh: 0, rotation: [0, 3, 0, 3] }],
    animations: [{
      samplers: [{ input: 1, output: 2 }],
      channels: [0, 1].map(() => ({ sampler: 0, target: { node: 0, path: 'rotation' } })),
    }],
  });
  const libraries = [{ name: 'k', url: 'kit' }];
  const file = await exported(folder, { name: 'a', libraries, pieces: [{ id: 'p', mesh: 'odd' }] });
  assert.deepEqual(file.extensionsRequired, ['EXT_texture_webp']);
  assert.equal(file.materials[0].extensions.KHR_materials_emissive_strength.emissiveStrength, 4);
});

check('what glTF has no word for is in extras, in world space', async (folder) => {
  folder.write('ensemble.project.json', { roles: { keeper: { features: { spin: {} } } } });
  const level = {
    name: 'tower',
    values: { tide: 'high' },
    pieces: [
      { id: 'tower', role: 'keeper', values: { note: '"</a>' }, points: [{ id: 'top', at: [0, 6, 0] }] },
      { id: 'sun', at: [0, 1, 0], features: { sun: { intensity: 2 } } },
    ],
    zones: [{ id: 'berth', at: [0, 0, 4], radius: 3 }],
    paths: [{ id: 'walk', points: [[0, 0, 0], [1, 0, 0]] }],
    links: [{ from: 'sun', to: 'tower', kind: 'warms' }],
  };
  const file = await exported(folder, level, { options: ['--at', '10,0,0', '--scale', '2'] });
  const { extras, nodes } = file.scenes[0];
  assert.deepEqual(file.nodes[nodes[0]].translation, [10, 0, 0]);
  assert.deepEqual(extras.values, { tide: 'high' });
  assert.deepEqual(extras.points, [{ id: 'tower/top', kind: '', at: [10, 12, 0], forward: [0, 0, -1] }]);
  assert.deepEqual(extras.zones, [{ id: 'berth', kind: '', at: [10, 0, 8], radius: 6 }]);
  assert.deepEqual(extras.paths[0].points, [[10, 0, 0], [12, 0, 0]]);
  assert.deepEqual(extras.links, [{ kind: '', values: {}, ...level.links[0] }]);
  const tower = file.nodes.find((node) => node.name === 'tower').extras;
  assert.deepEqual([tower.role, Object.keys(tower.features)], ['keeper', ['spin']]);
  assert.deepEqual(tower.values, level.pieces[0].values);
});

check('an empty level and a missing mesh still export; a wrong name does not', async (folder) => {
  assert.equal((await exported(folder, { name: 'a', pieces: [] })).nodes.length, 1);
  const pieces = ['a', 'b'].map((id) => ({ id, mesh: `no-${id}` }));
  const libraries = [{ name: 'k', url: 'gone' }];
  const file = await exported(folder, { name: 'x', libraries, pieces }, { status: 1 });
  assert.deepEqual(file.meshes.map((mesh) => mesh.name), ['placeholder']);
  await folder.run(['export', 'a.json', '-o', 'a.json'], 2);
  await folder.run(['export', 'a.json', '-o', 'no-folder/a.glb'], 2);
});
