// Levels tiled with real kits, judged by casting rays at the kits' own triangles.
import { cpSync, readFileSync, symlinkSync } from 'node:fs';
import { assert, built, check, checkWithData, data, source } from './support.mjs';

const STEPS = [
  [0, -1],
  [1, 0],
  [0, 1],
  [-1, 0],
];

const minus = (a, b) => a.map((value, i) => value - b[i]);
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

/** The corners of a plain GLB's triangles, three by three. Its nodes must have no pose. */
function cornersOf(path) {
  const bytes = readFileSync(path);
  const jsonEnd = 20 + bytes.readUInt32LE(12);
  const gltf = JSON.parse(bytes.toString('utf8', 20, jsonEnd));
  const read = (index, width) => {
    const { bufferView, byteOffset = 0, componentType, count } = gltf.accessors[index];
    const start = jsonEnd + 8 + (gltf.bufferViews[bufferView].byteOffset ?? 0) + byteOffset;
    const types = { 5121: Uint8Array, 5123: Uint16Array, 5125: Uint32Array, 5126: Float32Array };
    const copy = new Uint8Array(bytes.subarray(start)).buffer;
    return [...new types[componentType](copy, 0, count * width)];
  };
  return gltf.meshes
    .flatMap((mesh) => mesh.primitives)
    .flatMap(({ attributes, indices }) => {
      const positions = read(attributes.POSITION, 3);
      return read(indices, 1).map((index) => positions.slice(3 * index, 3 * index + 3));
    });
}

/** The pieces with their triangles, in cells of a kit whose grid is 1 and whose scale is `cell`. */
function solidsOf(pieces, kit, cell) {
  return pieces.map(({ id, mesh, matrix: m }) => ({
    id,
    at: m.slice(12, 15).map((value) => Math.round((value / cell) * 1000) / 1000 + 0),
    corners: cornersOf(data('kits', kit, `${mesh}.glb`)).map(([x, y, z]) =>
      [0, 1, 2].map((i) => m[i] * x + m[4 + i] * y + m[8 + i] * z + m[12 + i] / cell),
    ),
  }));
}

/** How many times `along` the ray goes before it meets a solid within two cells, or Infinity. */
function cast(solids, from, along) {
  let nearest = Infinity;
  for (const { at, corners } of solids) {
    if (Math.hypot(at[0] - from[0], at[2] - from[2]) > 2) continue;
    for (let i = 0; i < corners.length; i += 3) {
      const [first, second] = [1, 2].map((j) => minus(corners[i + j], corners[i]));
      const offset = minus(from, corners[i]);
      const [p, q] = [cross(along, second), cross(offset, first)];
      const [u, v, t] = [dot(offset, p), dot(along, q), dot(second, q)].map(
        (value) => value / dot(first, p),
      );
      if (u >= -1e-6 && v >= -1e-6 && u + v <= 1 + 1e-6 && t > 0) nearest = Math.min(nearest, t);
    }
  }
  return nearest;
}

const heightBelow = (solids, from) => from[1] - cast(solids, from, [0, -1, 0]);

/** The cells, as "x,z", that can be reached from `start` by the steps that `isOpen` allows. */
function flood(start, isOpen) {
  const reached = new Map([[`${start}`, start]]);
  for (const [x, z] of reached.values()) {
    for (const [dx, dz] of STEPS) {
      if (isOpen(x, z, dx, dz)) reached.set(`${[x + dx, z + dz]}`, [x + dx, z + dz]);
    }
  }
  return new Set(reached.keys());
}

async function inspect(folder, name) {
  cpSync(source('tests/e2e/levels'), folder.root, { recursive: true });
  symlinkSync(data('kits'), folder.path('kits'));
  const { pieces, problems } = await folder.json(['inspect', name, '--json']);
  assert.deepEqual(problems, []);
  return pieces.filter((piece) => piece.mesh);
}

checkWithData('a town of tiles and nested blocks has no broken road', async (folder) => {
  const pieces = await inspect(folder, 'town.json');
  assert.equal(pieces.filter(({ mesh }) => mesh.startsWith('building')).length, 20);
  const tiles = pieces.filter(({ mesh }) => !mesh.startsWith('building'));
  const solids = solidsOf(tiles, 'kenney-city-roads', 8);
  assert.equal(new Set(solids.map(({ at }) => `${at}`)).size, solids.length);

  // The roadway is 0.01 high, and the pavement 0.02.
  const isRoadway = (x, z) => Math.abs(heightBelow(solids, [x, 1, z]) - 0.01) < 0.002;
  const reached = flood([0, 0], (x, z, dx, dz) => {
    const leaves = isRoadway(x + 0.49 * dx, z + 0.49 * dz);
    assert.equal(isRoadway(x + 0.51 * dx, z + 0.51 * dz), leaves, `from ${[x, z]} by ${[dx, dz]}`);
    return leaves;
  });
  assert.equal(reached.size, tiles.filter(({ mesh }) => mesh.startsWith('road')).length);
});

checkWithData('a dungeon has whole walls, doors and a stairwell', async (folder) => {
  const pieces = await inspect(folder, 'dungeon.json');
  const masonry = pieces.filter(({ id }) => id.includes('/'));
  const solids = solidsOf(masonry, 'kenney-mini-dungeon', 3);
  assert.equal(new Set(solids.map(({ at }) => `${at}`)).size, solids.length);

  const walk = (y, stairwell) =>
    flood([0, 0], (x, z, dx, dz) => {
      const hasFloor = Math.abs(heightBelow(solids, [x, y + 0.3, z]) - y) < 0.06;
      assert.equal(hasFloor, !stairwell.includes(`${[x, z]}`), `the floor at ${[x, y, z]}`);
      return cast(solids, [x, y + 0.3, z], [dx, 0, dz]) > 1;
    });
  // Rooms, and then the doors between them.
  assert.equal(walk(0, []).size, 20 + 16 + 40 + 15 + 3);
  assert.equal(walk(1.1, ['2,1', '2,2']).size, 20 + 16 + 1);

  const stairs = pieces.filter(({ id }) => id === 'stairs');
  solids.push(...solidsOf(stairs, 'kenney-mini-dungeon', 3));
  let height = 0;
  for (let z = 2.25; z > 0; z -= 0.1) {
    const next = heightBelow(solids, [2, 5, z]);
    assert.ok(Math.abs(next - height) < 0.25, `a step from ${height} to ${next} at z = ${z}`);
    height = next;
  }
  assert.ok(Math.abs(height - 1.1) < 0.06);
});

check("the starter kit's tile sets fit every cell", async (folder) => {
  const area = [
    [0, 0, 3, 3],
    [3, 1, 2, 1],
    [7, 7, 1, 1],
  ];
  folder.write('level.json', {
    name: 'level',
    libraries: [{ name: 'starter', url: built('starter/kits/starter') }],
    pieces: ['road', 'room'].map((id) => ({
      id,
      features: { tiles: { set: `starter/${id}`, area } },
    })),
  });
  const { pieces, problems } = await folder.json(['inspect', 'level.json', '--json']);
  assert.deepEqual(problems, []);
  const roads = ['road-straight', 'road-bend', 'road-junction', 'road-crossing', 'road-end'];
  assert.deepEqual(
    new Set(pieces.map(({ mesh }) => mesh)),
    new Set([...roads, 'plaza', 'floor', 'wall', 'post']),
  );
});
