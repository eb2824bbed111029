// A level for other programs to import as a GLB, and what each of them must then hold.
import { Euler, Matrix4, Quaternion, Vector3 } from 'three';
import { assert, built } from './support.mjs';

export const LONG = 'a-very-long-id-'.repeat(5);
const SPIN = { speed: 2.5, isOn: true, axis: [0, 1, 0], label: 'größe "x"' };
const DOOR = { name: 'door', pieces: [{ id: 'leaf.1', mesh: 'door', at: [0, 0, 2] }] };

const LEVEL = {
  name: 'quay',
  scale: 2,
  values: { tide: 'high' },
  pieces: [
    { id: 'plain', mesh: 'crate', at: [1, 2, 3], rot: [10, 20, 30], role: 'keeper' },
    { id: 'with space', mesh: 'crate', parent: 'plain', at: [0, 1, 0], scale: [1, 2, 3] },
    { id: 'with_space', mesh: 'crate', parent: 'with space', rot: [0, 0, 45] },
    { id: 'a.001', mesh: 'barrel', at: [4, 0, 0], scale: [-1, 1, 1] },
    { id: 'a001', mesh: 'barrel', values: { hp: 3, tags: ['x', 'y'], deep: { on: false } } },
    { id: 'tür [塔]: 🗼', at: [0, 5, 0], features: { spin: SPIN } },
    { id: `${LONG}1`, mesh: 'crate', at: [7, 0, 0] },
    { id: `${LONG}2`, mesh: 'crate', at: [8, 0, 0] },
    { id: `ab${'塔'.repeat(30)}`, mesh: 'crate', at: [9, 0, 0] },
    { id: `ab${'塔'.repeat(31)}`, mesh: 'crate', at: [10, 0, 0] },
    { id: 'awkward', mesh: 'key', values: { large: 2 ** 40 } },
    { id: 'wordy', mesh: 'key', values: { [LONG]: 1 } },
    { id: 'mixed', mesh: 'key', values: { list: [1, 'a', [0.5, 2], {}] } },
    { id: 'void', mesh: 'key', values: { none: null } },
    { id: 'mill.1', mesh: 'windmill', at: [0, 0, -20], rot: [0, 90, 0] },
    { id: 'mill1', mesh: 'windmill', at: [0, 0, -40] },
    { id: 'hall', ensemble: 'door.json', at: [0, 0, 10] },
  ],
  points: [{ id: 'start', kind: 'spawn', at: [1, 0, 0] }],
  zones: [{ id: 'berth', at: [0, 0, 4], radius: 3 }],
  paths: [{ id: 'walk', points: [[0, 0, 0], [1, 0.5, 0]] }],
  links: [{ from: 'plain', to: 'a.001', kind: 'feeds' }],
};

const PIECES = [...LEVEL.pieces.slice(0, -1), { id: 'hall/leaf.1', mesh: 'door', at: [0, 0, 12] }];
export const WITH_SETTINGS = PIECES.filter((piece) => piece.features ?? piece.values);

/** Writes level.glb in the folder. */
export async function exportLevel(folder) {
  folder.write('ensemble.project.json', {
    presets: [],
    libraries: { starter: built('starter/kits/starter') },
    features: { spin: { properties: { speed: { default: 1 } }, additionalProperties: true } },
    roles: { keeper: { features: { spin: {} } } },
  });
  folder.write('door.json', DOOR);
  await folder.run(['export', folder.write('level.json', LEVEL), '-o', 'level.glb']);
}

function worldMatrix({ at = [0, 0, 0], rot = [0, 0, 0], scale = [1, 1, 1], parent }) {
  const turn = new Euler(...rot.map((degrees) => (degrees * Math.PI) / 180), 'YXZ');
  const local = new Matrix4().compose(
    new Vector3(...at),
    new Quaternion().setFromEuler(turn),
    new Vector3(...scale),
  );
  const above = parent
    ? worldMatrix(PIECES.find(({ id }) => id === parent))
    : new Matrix4().makeScale(LEVEL.scale, LEVEL.scale, LEVEL.scale);
  return above.multiply(local);
}

/**
 * Holds an importer's scene to the level. Each object is {name, parent, matrix, mesh, extras}:
 * `parent` is an object, `matrix` a Matrix4 in the world with Y up, and `mesh` is equal where it is
 * shared. Gives the objects by their true ids.
 */
export function assertImported(objects, sceneExtras) {
  const pieces = objects.filter(({ extras }) => 'id' in extras);
  assert.deepEqual(pieces.map(({ extras }) => extras.id).sort(), PIECES.map(({ id }) => id).sort());
  const byId = Object.fromEntries(pieces.map((object) => [object.extras.id, object]));
  assert.equal(byId.plain.name, 'plain');

  const meshesOf = (object) => [
    ...(object.mesh ? [object.mesh] : []),
    ...objects.filter((part) => part.parent === object && !('id' in part.extras)).flatMap(meshesOf),
  ];
  for (const piece of PIECES) {
    const object = byId[piece.id];
    const expected = worldMatrix(piece).elements;
    const gap = Math.hypot(...object.matrix.elements.map((value, i) => value - expected[i]));
    assert.ok(gap < 1e-4, `${piece.id} is at ${object.matrix.elements}, not ${expected}`);
    assert.equal(object.parent.extras.id, piece.parent);
    assert.equal(object.extras.mesh, piece.mesh);
    assert.equal(meshesOf(object).length > 0, 'mesh' in piece, piece.id);
    for (const other of PIECES) {
      const compare = other.mesh === piece.mesh ? assert.deepEqual : assert.notDeepEqual;
      compare(meshesOf(byId[other.id]), meshesOf(object), `meshes of ${piece.id} and ${other.id}`);
    }
  }

  assert.deepEqual(byId.plain.extras, {
    id: 'plain',
    mesh: 'crate',
    library: 'starter',
    role: 'keeper',
    features: { spin: { speed: 1 } },
  });
  assert.deepEqual(sceneExtras.values, LEVEL.values);
  const start = { id: 'start', kind: 'spawn', at: [2, 0, 0], forward: [0, 0, -1] };
  assert.deepEqual(sceneExtras.points, [start]);
  assert.deepEqual(sceneExtras.zones, [{ id: 'berth', kind: '', at: [0, 0, 8], radius: 6 }]);
  assert.deepEqual(sceneExtras.paths[0].points, [[0, 0, 0], [2, 1, 0]]);
  assert.deepEqual(sceneExtras.links, [{ ...LEVEL.links[0], values: {} }]);
  return byId;
}
