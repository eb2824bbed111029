// `size` is the limit, and `past` is what the refusal of one more must say. Where a limit is no
// count, the sizes 1 and 2 stand for an input well within it and one beyond.
import { appendFileSync, readFileSync } from 'node:fs';
import { source } from '../../e2e/support.mjs';
import {
  MIB,
  box,
  child,
  cube,
  cubes,
  feature,
  instead,
  keyed,
  level,
  mebibyteOfGeometry,
  model,
  namedNodes,
  scenario,
  snapshot,
  square,
  stored,
  tiles,
  times,
  world,
  worldOfTriangles,
} from './files.mjs';

const twoMillion = {
  size: 2_000_000,
  seconds: 30,
  mebibytes: 3072,
  past: [/nested-too-large/, /2,?000,?000/],
};

export const limits = {
  'the size of a file': {
    size: 512 * MIB,
    seconds: 20,
    mebibytes: 1280,
    noiseSeconds: 2, // it is nearly all the system's time, for fresh pages
    refusalSeconds: 1,
    past: [/limit-exceeded/, /512 MiB/],
    make(folder, size) {
      const args = level(folder, {});
      appendFileSync(
        folder.path('level.json'),
        Buffer.alloc(size - folder.bytes('level.json').length, ' '),
      );
      return args;
    },
  },
  'the depth of JSON': {
    size: 128,
    past: [/limit-exceeded/, /128/],
    make: (folder, size) =>
      level(folder, { values: { a: JSON.parse('['.repeat(size - 2) + ']'.repeat(size - 2)) } }),
  },
  'pieces in a file': {
    ...twoMillion,
    refusalSeconds: 3,
    past: [/limit-exceeded/, /2,?000,?000/],
    make: (folder, size) => level(folder, { pieces: cubes(size) }),
  },
  'pieces from nesting': {
    ...twoMillion,
    make(folder, size) {
      child(folder, 'child.json', { pieces: cubes(1000) });
      const nested = times(Math.floor(size / 1000), (i) => ({ id: `n${i}`, ensemble: 'child' }));
      return level(folder, { pieces: [...cubes(size % 1000), ...nested] });
    },
  },
  'pieces from tiles': {
    ...twoMillion,
    make: (folder, size) =>
      level(folder, {
        pieces: [
          tiles('t', {
            area: [
              [0, 0, 1000, Math.floor(size / 1000)],
              ...times(size % 1000, (i) => [i, -1, 1, 1]),
            ],
          }),
        ],
      }),
  },
  'pieces from the edges of tiles': {
    ...twoMillion,
    size: 666_666,
    make: (folder, size) =>
      level(folder, { pieces: [tiles('t', { set: 'rooms', area: [[0, 0, size, 1]] })] }),
  },
  'pieces from scatter': {
    ...twoMillion,
    make: (folder, count) =>
      level(folder, {
        pieces: [
          { id: 's', features: { scatter: { meshes: ['cube'], count, footprint: square(900) } } },
        ],
      }),
  },
  'pieces from an override': {
    ...twoMillion,
    make(folder, count) {
      const scatter = { meshes: ['cube'], count: 1, footprint: square(900) };
      child(folder, 'child.json', { pieces: [{ id: 's', features: { scatter } }] });
      const half = (id, share) => ({
        id,
        ensemble: 'child',
        overrides: { s: { features: { scatter: { count: share } } } },
      });
      return level(folder, {
        pieces: [half('a', Math.floor(count / 2)), half('b', Math.ceil(count / 2))],
      });
    },
  },
  'points from nesting': {
    ...twoMillion,
    make(folder, size) {
      const points = (count) => times(count, (i) => ({ id: `p${i}`, at: [0, 0, 0] }));
      child(folder, 'child.json', { pieces: cubes(1), points: points(999) });
      const pieces = times(Math.floor(size / 1000), (i) => ({ id: `n${i}`, ensemble: 'child' }));
      return level(folder, { pieces, points: points(size % 1000) });
    },
  },
  'the depth of nesting': {
    size: 32,
    past: [/nested-too-deep/, /32/],
    make(folder, size) {
      for (let i = 1; i <= size; i++)
        child(folder, `c${i}.json`, {
          pieces: [i < size ? { id: 'n', ensemble: `c${i + 1}` } : cube(0)],
        });
      return level(folder, { pieces: [{ id: 'n', ensemble: 'c1' }] });
    },
  },
  'an id that is a prefix': {
    size: 1024,
    past: [/limit-exceeded/, /1,?024/],
    make: (folder, size) =>
      level(folder, { pieces: [tiles('t'.repeat(size), { area: [[0, 0, 100, 100]] })] }),
  },
  'the points of a curve': {
    size: 1024,
    past: [/1,?024/],
    make: (folder, size) =>
      feature(
        folder,
        { properties: { c: { 'x-widget': 'curve' } } },
        { c: times(size, (i) => [i / (size - 1), 0]) },
      ),
  },
  'the corners of a footprint': {
    size: 1024,
    past: [/1,?024/],
    make: (folder, size) =>
      level(folder, {
        footprint: times(size, (i) => [Math.cos, Math.sin].map((f) => f((i / size) * 2 * Math.PI))),
      }),
  },
  'the steps of a regular expression': {
    size: 8,
    past: [/limit-exceeded/, /steps/],
    make: (folder, size) =>
      feature(
        folder,
        { properties: { s: { pattern: '^(a|a)*$|!' } } },
        { s: `${'a'.repeat(size > 8 ? 60 : size)}!` },
      ),
  },
  'the depth of a schema': {
    size: 64,
    past: [/bad-schema/, /64/],
    make(folder, size) {
      const $defs = keyed(size, (i) => [
        `d${i}`,
        i < size - 1 ? { $ref: `#/$defs/d${i + 1}` } : {},
      ]);
      return feature(folder, { $defs, $ref: '#/$defs/d0' }, {});
    },
  },
  'the steps of a validation': {
    size: 1,
    past: [/limit-exceeded/, /branches too much/],
    make(folder, size) {
      const depth = size > 1 ? 28 : 4;
      const twice = (i) => ({ anyOf: times(2, () => ({ $ref: `#/$defs/d${i + 1}` })) });
      const $defs = keyed(depth + 1, (i) => [`d${i}`, i < depth ? twice(i) : { required: ['x'] }]);
      return feature(folder, { $defs, anyOf: [{ $ref: '#/$defs/d0' }, {}] }, {});
    },
  },
  'the members of a C header': {
    size: 100_000,
    past: [/limit-exceeded/, /100,?000/],
    make(folder, size) {
      const properties = keyed(size, (i) => [`m${i}`, { type: 'number' }]);
      level(folder, {}, { presets: [], features: { f: { type: 'object', properties } } });
      return ['schema', '--c'];
    },
  },
  'the length of a path': {
    size: 4095,
    past: [/cannot-read/],
    make(folder, size) {
      level(folder, {});
      return ['diff', 'level.json', `.${'/'.repeat(size - '.level.json'.length)}level.json`];
    },
  },
  'the side of a picture': {
    size: 8192,
    seconds: 20,
    mebibytes: 4096,
    past: [/8,?192/],
    make: (folder, size) =>
      instead(level(folder, {}), 'render', '-o', 'a.png', '--size', `${size}x8`),
  },
  'the time before a picture': {
    size: 3600,
    seconds: 20,
    mebibytes: 4096,
    past: [/3,?600/],
    make: (folder, size) =>
      instead(level(folder, {}), 'render', '-o', 'a.png', '--size', '8x8', '--time', `${size}`),
  },
  'the meshes on a picture of a kit': {
    size: 4096,
    seconds: 240,
    mebibytes: 4096,
    past: [/limit-exceeded/, /4,?096/],
    make: (folder, size) => ['kit', model(folder, namedNodes(size)), '--sheet', 'a.png'],
  },
  'the side of a texture': {
    size: 16_384,
    past: [/limit-exceeded/, /16,?384/],
    make(folder, size) {
      const png = readFileSync(source('tests/kit/images/six.png'));
      png.writeUInt32BE(size, 16);
      folder.write('a.png', png);
      const meshes = [{ primitives: [{ attributes: { POSITION: 0 }, material: 0 }] }];
      const materials = [{ emissiveTexture: { index: 0 } }];
      return [
        'kit',
        model(folder, { meshes, materials, textures: [{ source: 0 }], images: [{ uri: 'a.png' }] }),
      ];
    },
  },
  'the memory of a model': {
    size: 1,
    past: [/limit-exceeded/, /128 times/],
    make(folder, size) {
      const accessors = [
        { componentType: 5126, count: size > 1 ? 300_000_000 : 300_000, type: 'VEC3' },
      ];
      return ['kit', model(folder, { accessors })];
    },
  },
  'the triangles that a model draws': {
    size: 1,
    past: [/limit-exceeded/, /repeats its parts/],
    make(folder, size) {
      const accessors = [{ componentType: 5126, count: 300_000, type: 'VEC3' }];
      return ['kit', model(folder, { accessors, ...namedNodes(size > 1 ? 1000 : 30) })];
    },
  },
  'the size of an export': {
    size: 511, // in MiB of geometry, beside which the JSON needs room
    seconds: 30,
    mebibytes: 3072,
    refusalSeconds: 15,
    past: [/limit-exceeded/, /512 MiB/],
    make(folder, size) {
      for (let i = 0; i < size; i++) mebibyteOfGeometry(folder, `kit/m${i}.gltf`, i);
      const pieces = cubes(size, (i) => ({ mesh: `m${i}` }));
      return instead(level(folder, { pieces }), 'export', '-o', 'a.glb');
    },
  },
  'the seconds of a scenario': {
    size: 3600,
    past: [/limit-exceeded/, /3,?600/],
    make: (folder, seconds) => scenario(folder, { seconds }),
  },
  'the steps of a scenario': {
    size: 100_000,
    past: [/limit-exceeded/, /100,?000/],
    make: (folder, size) =>
      scenario(folder, {
        steps: times(size, (i) => ({ at: (size - i) / size / 10, do: 'log', text: 'a' })),
      }),
  },
  'the actors of a scenario': {
    size: 10_000,
    past: [/limit-exceeded/, /10,?000/],
    make: (folder, size) =>
      scenario(folder, {
        steps: times(size, (i) => ({ at: 0, do: 'spawn', id: `a${i}`, center: [i, 0, 0] })),
      }),
  },
  'the lines of a log': {
    size: 1_000_000,
    seconds: 20,
    refusalSeconds: 20, // they are counted as they come
    past: [/scenario-failed/, /1,?000,?000 lines/],
    make(folder, size) {
      // Such a step is one line, and one more for each piece that it hits.
      const hits = times(Math.floor(size / 1000), () => ({
        do: 'damageRole',
        role: 'power',
        amount: 1,
      }));
      const rest = times(size % 1000, () => ({ do: 'log', text: 'a' }));
      const args = scenario(folder, { steps: [...hits, ...rest] });
      const pieces = cubes(999, () => ({ role: 'power', features: { destroyable: { hp: 5000 } } }));
      level(folder, { pieces }, { presets: ['combat'] });
      return args;
    },
  },
  'the aliases of a world': {
    size: 32,
    past: [/limit-exceeded/, /32/],
    make: (folder, size) =>
      world(folder, { models: keyed(size, (i) => [`m${i}`, stored.models.cube]) }),
  },
  'the aliases of a large world': {
    size: 4096,
    past: [/limit-exceeded/, /4,?096/],
    make: (folder, size) =>
      world(folder, { limits: 'large', models: keyed(size, (i) => [`m${i}`, stored.models.cube]) }),
  },
  'the size of a world': {
    size: 16 * MIB,
    past: [/limit-exceeded/, /16,?777,?216|16 MiB/],
    make(folder, size) {
      const args = world(folder, {});
      appendFileSync(
        folder.path('world.json'),
        Buffer.alloc(size - folder.bytes('world.json').length, ' '),
      );
      return args;
    },
  },
  'the triangles of a place': {
    size: 262_144,
    past: [/limit-exceeded/, /262,?144/],
    make: (folder, size) => worldOfTriangles(folder, size),
  },
  'the nodes of a world': {
    size: 65_536,
    past: [/limit-exceeded/, /65,?536/],
    make(folder, size) {
      const objects = times(size, box);
      const place = (i) => ({
        id: `a${i}`,
        spawn: [0, 0, 0],
        objects: objects.slice(4096 * i, 4096 * (i + 1)),
      });
      return world(folder, { start: 'a0', places: times(Math.ceil(size / 4096), place) });
    },
  },
  'the id of an entity': {
    size: 256,
    past: [/invalid-value/, /256/],
    make: (folder, size) => world(folder, { objects: [box(0, { entityId: 'e'.repeat(size) })] }),
  },
  'the edge of space': {
    size: 999_999,
    past: [/1,?000,?000/],
    make: (folder, x) => world(folder, { objects: [box(0, { position: [x, 0, 0] })] }),
  },
  'the size of a scale': {
    size: 10_000,
    past: [/invalid-value/, /10,?000/],
    make: (folder, x) => world(folder, { objects: [box(0, { scale: [x, 1, 1] })] }),
  },
  'the elements of a matrix': {
    size: 10,
    past: [/matrix-too-large/, /1e\+?0?9|1,?000,?000,?000/],
    make: (folder, last) =>
      world(folder, {
        objects: [10_000, 10_000, last].map((x, i) => ({
          entityId: `e${i}`,
          mesh: 'none',
          parent: i > 0 ? `e${i - 1}` : undefined,
          scale: [x, 1, 1],
        })),
      }),
  },
  'the rectangles that merge by cell': {
    size: 2048,
    past: [/merge-conflict/],
    make(folder, size) {
      // On a diagonal, no two share an edge. Each side adds one, after the same last one.
      const area = times(size - 2, (i) => [2 * i, 2 * i, 1, 1]);
      const version = (name, more) =>
        child(folder, name, { pieces: [tiles('t', { area: [...area, ...more] })] });
      return [
        'merge',
        version('base.json', []),
        version('ours.json', [[-2, -2, 1, 1]]),
        version('theirs.json', [[-4, -4, 1, 1]]),
      ];
    },
  },
  'the draws of a place': {
    size: 4096,
    past: [/limit-exceeded/, /4,?096/],
    make: (folder, size) => world(folder, { objects: times(size, box) }),
  },
  'the draws of a large place': {
    size: 1_048_576,
    seconds: 30,
    mebibytes: 3072,
    refusalSeconds: 5,
    past: [/limit-exceeded/, /1,?048,?576/],
    make: (folder, size) => world(folder, { limits: 'large', objects: times(size, box) }),
  },
  'the nodes of a snapshot': {
    size: 65_536,
    past: [/too-many-nodes/, /65,?536/],
    make: (folder, size) => snapshot(folder, size, () => 0),
  },
  'the ancestors of a node': {
    size: 128,
    past: [/too-deep/, /128/],
    make: (folder, size) => snapshot(folder, size + 1, (i) => i - 1),
  },
};
