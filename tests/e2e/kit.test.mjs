// `ensemble kit`.
import { assert, check } from './support.mjs';

const numbers = Buffer.from(new Float32Array([0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 1, 1.5]).buffer);

/** A model whose nodes can hold one triangle, and whose clip moves its first node. */
const model = (nodes) => ({
  asset: { version: '2.0' },
  buffers: [{ byteLength: 48, uri: `data:;base64,${numbers.toString('base64')}` }],
  bufferViews: [{ buffer: 0, byteLength: 48 }],
  accessors: [
    { bufferView: 0, componentType: 5126, type: 'VEC3', count: 3 },
    { bufferView: 0, componentType: 5126, type: 'SCALAR', count: 3, byteOffset: 36 },
  ],
  meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
  nodes,
  animations: [{
    name: 'wave',
    samplers: [{ input: 1, output: 0 }],
    channels: [{ sampler: 0, target: { node: 0, path: 'translation' } }],
  }],
});

const props = model([
  { name: 'flag_nocast', mesh: 0, translation: [5, 0, 0], extras: { category: 'cloth' } },
  { name: 'pole.model', mesh: 0, scale: [1, 4, 1] },
]);

check('a file lists its nodes, each with the clips that move it', async (folder) => {
  const { meshes } = await folder.json(['kit', folder.write('props.gltf', props), '--json']);
  const bounds = (height) => ({ min: [0, 0, 0], max: [2, height, 0] });
  const clips = [{ name: 'wave', seconds: 1.5 }];
  assert.deepEqual(meshes, [
    { name: 'flag', category: 'cloth', triangles: 1, bounds: bounds(3), clips },
    { name: 'pole', category: '', triangles: 1, bounds: bounds(12), clips: [] },
  ]);
  const [whole] = (await folder.json(['kit', 'props.gltf', '--scene', '--json'])).meshes;
  assert.deepEqual([whole.name, whole.triangles, whole.bounds.max], ['props', 2, [7, 12, 0]]);
});

check('the table lines up', async (folder) => {
  const { stdout } = await folder.run(['kit', folder.write('props.gltf', props)]);
  assert.deepEqual(stdout.split('\n'), [
    'Mesh  Category  Triangles  Size in metres  Clips',
    'flag  cloth             1  2 x 3 x 0       wave',
    'pole                    1  2 x 12 x 0',
    '2 meshes, 2 triangles',
    '',
  ]);
});

check('one bad model does not hide the rest of a folder', async (folder) => {
  folder.write('kit/props.gltf', props);
  folder.write('kit/boat.glb', 'version https://git-lfs.github.com/spec/v1\n');
  const { meshes, problems } = await folder.json(['kit', 'kit', '--json'], 1);
  assert.deepEqual(meshes.map((mesh) => [mesh.name, mesh.triangles]), [['boat', 0], ['props', 2]]);
  assert.deepEqual(problems.map(({ code, file }) => [code, file]), [['bad-model', 'kit/boat.glb']]);
  await folder.run(['kit', 'kit', '--scene'], 2);
  await folder.run(['kit', 'nowhere'], 2);
});
