// Writes the levels, models and worlds of the cases.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { PROGRAM, source } from '../../e2e/support.mjs';

export const MIB = 2 ** 20;
export const times = (count, item) => Array.from({ length: count }, (_, i) => item(i));
export const keyed = (count, member) => Object.fromEntries(times(count, member));
export const square = (r) => [
  [r, r],
  [-r, r],
  [-r, -r],
  [r, -r],
];
export const stored = JSON.parse(readFileSync(source('tests/stored/world-1.json'), 'utf8'));
const stockModel = (name) => Buffer.from(stored.models[name].glb, 'base64');
const write = (folder, name, value) => folder.write(name, JSON.stringify(value));

export const cube = (i, more) => ({ id: `p${i}`, mesh: 'cube', ...more });
export const cubes = (count, more = () => ({})) => times(count, (i) => cube(i, more(i)));
const floors = { tiles: [{ mesh: 'cube', connects: '*' }] };
const tilesets = {
  floors,
  rooms: { ...floors, edges: [{ mesh: 'cube', side: 'N', at: [0, 0, -0.5] }] },
};
export const tiles = (id, settings, more) => ({
  id,
  features: { tiles: { set: 'floors', ...settings } },
  ...more,
});

/** Writes level.json, with a kit, and gives the arguments that check it. */
export function level(folder, members, project = {}) {
  for (const name of ['cube', 'house']) folder.write(`kit/${name}.glb`, stockModel(name));
  write(folder, 'kit/ensemble.kit.json', { tilesets });
  write(folder, 'ensemble.project.json', { libraries: { kit: 'kit' }, ...project });
  const plain = members.encounter ? {} : { pieces: cubes(1) };
  return ['check', write(folder, 'level.json', { name: 'a', ...plain, ...members })];
}

export const child = (folder, name, members) => write(folder, name, { name: 'b', ...members });
export const instead = (args, command, ...rest) => [command, args[1], ...rest];

/** A level whose one piece has a feature with that schema and those settings. */
export const feature = (folder, schema, settings) =>
  level(folder, { pieces: [{ id: 'a', features: { f: settings } }] }, { features: { f: schema } });

export function scenario(folder, members) {
  level(folder, {});
  return [
    'run',
    'level.json',
    write(folder, 'scenario.json', { name: 's', seconds: 0.1, steps: [], ...members }),
  ];
}

/** A .gltf file whose mesh 0 is a triangle, made of accessor 0. */
export function model(folder, members) {
  const corners = Buffer.from(new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0]).buffer);
  return write(folder, 'model.gltf', {
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [
      { bufferView: 0, componentType: 5126, count: 3, type: 'VEC3' },
      { bufferView: 0, componentType: 5126, count: 1, type: 'SCALAR' },
      { bufferView: 0, componentType: 5126, count: 1, type: 'VEC3' },
    ],
    bufferViews: [{ buffer: 0, byteLength: 36 }],
    buffers: [{ byteLength: 36, uri: `data:;base64,${corners.toString('base64')}` }],
    ...members,
  });
}

/** A .gltf file whose positions, normals and indices take that much. No two seeds give the same. */
export function mebibyteOfGeometry(folder, name, seed) {
  const [vertices, indices] = [32_768, 131_070];
  const corners = Float32Array.from({ length: 3 * vertices }, (_, i) => Math.sin(i + seed));
  const normals = Float32Array.from({ length: 3 * vertices }, (_, i) => (i % 3 === 1 ? 1 : 0));
  const order = Uint16Array.from({ length: indices }, (_, i) => i % vertices);
  const parts = [corners, normals, order].map(({ buffer }) => Buffer.from(buffer));
  const file = model(folder, {
    meshes: [{ primitives: [{ attributes: { POSITION: 0, NORMAL: 1 }, indices: 2 }] }],
    accessors: [
      { bufferView: 0, componentType: 5126, count: vertices, type: 'VEC3' },
      { bufferView: 1, componentType: 5126, count: vertices, type: 'VEC3' },
      { bufferView: 2, componentType: 5123, count: indices, type: 'SCALAR' },
    ],
    bufferViews: parts.map(({ length }, buffer) => ({ buffer, byteLength: length })),
    buffers: parts.map((part) => ({
      byteLength: part.length,
      uri: `data:;base64,${part.toString('base64')}`,
    })),
  });
  folder.write(name, folder.bytes(file));
}

export const namedNodes = (count) => ({
  scenes: [{ nodes: times(count, (i) => i) }],
  nodes: times(count, (i) => ({ name: `n${i}`, mesh: 0 })),
});

export function world(folder, members) {
  const places = [{ id: 'a', spawn: [0, 0, 0], objects: members.objects ?? [] }];
  const document = {
    format: 3,
    id: 'w',
    revision: 0,
    start: 'a',
    places,
    ...members,
    objects: undefined,
  };
  return ['world', 'compile', write(folder, 'world.json', document)];
}

/** A model of 1,024 triangles, as often as it fits, and then one of a single triangle. */
export function worldOfTriangles(folder, count) {
  const artifact = (triangles) => {
    const accessors = [{ componentType: 5126, count: 3 * triangles, type: 'VEC3' }];
    const out = `${count}-${triangles}.json`;
    const args = ['world', 'import-model', model(folder, { accessors }), out];
    execFileSync(PROGRAM, args, { cwd: folder.root });
    return JSON.parse(folder.text(out));
  };
  const whole = Math.floor(count / 1024);
  const objects = times(whole + (count % 1024), (i) =>
    box(i, { mesh: 'model', model: i < whole ? 'many' : 'one' }),
  );
  return world(folder, { objects, models: { many: artifact(1024), one: artifact(1) } });
}

export const box = (i, more) => ({
  entityId: `e${i}`,
  mesh: 'box',
  position: [i % 100, 0, i / 100],
  ...more,
});

export function snapshot(folder, count, parentOf) {
  const value = { position: [0, 0, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1] };
  const entities = times(count, (i) => {
    const Parent =
      i > 0 && parentOf ? { version: 1, value: { parentId: `e${parentOf(i)}` } } : undefined;
    const PlaceMembership = { version: 1, value: { placeId: 'a' } };
    return {
      id: `e${i}`,
      components: { Transform: { version: 2, value }, PlaceMembership, Parent },
    };
  });
  return [
    'world',
    'transforms',
    write(folder, 'snapshot.json', { format: 'snapshot.1', entities }),
  ];
}
