// An export, as three.js loads it.
import { AnimationMixer } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { WITH_SETTINGS, assertImported, exportLevel } from './imported.mjs';
import { assert, built, check } from './support.mjs';

const load = (folder, name) =>
  new GLTFLoader().parseAsync(new Uint8Array(folder.bytes(name)).buffer, '');

check('three.js gets the ids, places, shared meshes, extras and clips', async (folder) => {
  await exportLevel(folder);
  const { scene, animations } = await load(folder, 'level.glb');
  scene.updateMatrixWorld();
  const objects = new Map();
  scene.traverse((node) =>
    objects.set(node, {
      node,
      name: node.name,
      parent: objects.get(node.parent),
      matrix: node.matrixWorld,
      mesh: node.geometry?.uuid,
      // The loader adds `name`.
      extras: Object.fromEntries(Object.entries(node.userData).filter(([key]) => key !== 'name')),
    }),
  );
  const byId = assertImported([...objects.values()], scene.userData);
  assert.equal(byId['hall/leaf.1'].name, 'hallleaf1');
  for (const { id, features, values } of WITH_SETTINGS) {
    assert.deepEqual([byId[id].extras.features, byId[id].extras.values], [features, values]);
  }

  // Tracks find their nodes by name, and these two mills' names differ only in a dot.
  const turns = (id) => {
    const all = [];
    byId[id].node.traverse((node) => all.push(...node.quaternion.toArray()));
    return all;
  };
  const before = [turns('mill.1'), turns('mill1')];
  const mixer = new AnimationMixer(scene);
  mixer.clipAction(animations.find(({ name }) => name === 'mill1:turn')).play();
  mixer.update(1);
  assert.deepEqual(turns('mill.1'), before[0]);
  assert.notDeepEqual(turns('mill1'), before[1]);
});

check("a world's export keeps its ids too", async (folder) => {
  const libraries = [{ name: 'starter', url: built('starter/kits/starter') }];
  const ids = ['a.1', 'a1', 'b/c'];
  const pieces = ids.map((id) => ({ id, mesh: 'crate' }));
  const level = folder.write('level.json', { name: 'quay', libraries, pieces });
  await folder.run(['pack', level, '-o', 'world.json']);
  await folder.run(['world', 'export', 'world.json', 'world.glb']);
  const { scene } = await load(folder, 'world.glb');
  assert.deepEqual(scene.children.map((node) => node.userData.id).sort(), ids);
});
