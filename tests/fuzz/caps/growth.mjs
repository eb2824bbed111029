// What has no limit of its own must still take time in proportion to its size.
import {
  box,
  child,
  cube,
  cubes,
  feature,
  instead,
  keyed,
  level,
  model,
  namedNodes,
  square,
  tiles,
  times,
  world,
} from './files.mjs';

const many = (size, make, more) => ({ size, make, ...more });
const refused = { status: 1 };

export const growth = {
  'a chain of parents': many(100_000, (folder, n) =>
    level(folder, { pieces: cubes(n, (i) => (i < n - 1 ? { parent: `p${i + 1}` } : {})) }),
  ),
  'a cycle of parents': many(
    100_000,
    (folder, n) => level(folder, { pieces: cubes(n, (i) => ({ parent: `p${(i + 1) % n}` })) }),
    refused,
  ),
  'links to one piece': many(100_000, (folder, n) =>
    instead(
      level(folder, { pieces: cubes(n), links: times(n, (i) => ({ from: `p${i}`, to: 'p0' })) }),
      'inspect',
      '--json',
    ),
  ),
  'points of one piece': many(100_000, (folder, n) =>
    instead(
      level(folder, {
        pieces: [cube(0, { points: times(n, (i) => ({ id: `q${i}`, at: [0, 0, 0] })) })],
      }),
      'flatten',
    ),
  ),
  'zones and paths': many(50_000, (folder, n) =>
    instead(
      level(folder, {
        zones: times(n, (i) => ({ id: `z${i}`, at: [0, 0, 0], radius: 1 })),
        paths: times(n, (i) => ({
          id: `w${i}`,
          points: [
            [0, 0, 0],
            [1, 0, 0],
          ],
        })),
      }),
      'pack',
      '-o',
      'out.json',
    ),
  ),
  'libraries of one level': many(8000, (folder, n) =>
    level(folder, {
      libraries: times(n, (i) => ({ name: `k${i}`, url: 'kit' })),
      pieces: cubes(n, (i) => ({ library: `k${i}` })),
    }),
  ),
  'subsystems of one piece': many(20_000, (folder, n) =>
    level(folder, {
      pieces: [
        {
          id: 'a',
          mesh: 'house',
          subsystems: times(n, (i) => ({ node: 'Door', label: `d${i}`, features: { spin: {} } })),
        },
      ],
    }),
  ),
  'misspelt names': many(
    40_000,
    (folder, n) =>
      level(folder, {
        pieces: cubes(n, (i) => ({ mesh: `cube${i}`, parent: `q${i}`, role: `r${i}` })),
      }),
    refused,
  ),
  'unknown fields of one piece': many(40_000, (folder, n) =>
    level(folder, {
      pieces: [
        cube(
          0,
          keyed(n, (i) => [`k${i}`, i]),
        ),
      ],
    }),
  ),
  'one id many times': many(
    40_000,
    (folder, n) => level(folder, { pieces: times(n, () => cube(0)) }),
    refused,
  ),
  'features of one piece': many(40_000, (folder, n) =>
    instead(
      level(
        folder,
        { pieces: [{ id: 'a', features: keyed(n, (i) => [`f${i}`, {}]) }] },
        { features: keyed(n, (i) => [`f${i}`, {}]) },
      ),
      'flatten',
    ),
  ),
  'features of one role': many(20_000, (folder, n) =>
    instead(
      level(
        folder,
        { pieces: [{ id: 'a', role: 'r', features: keyed(n, (i) => [`f${i}`, { a: 1 }]) }] },
        {
          features: keyed(n, (i) => [`f${i}`, {}]),
          roles: { r: { features: keyed(n, (i) => [`f${i}`, {}]) } },
        },
      ),
      'inspect',
      '--json',
    ),
  ),
  'roles of a project': many(20_000, (folder, n) =>
    level(
      folder,
      { pieces: cubes(n, (i) => ({ role: `r${i}` })) },
      { roles: keyed(n, (i) => [`r${i}`, {}]) },
    ),
  ),
  'overrides of one child': many(40_000, (folder, n) => {
    child(folder, 'child.json', { pieces: cubes(n) });
    return level(folder, {
      pieces: [
        { id: 'n', ensemble: 'child', overrides: keyed(n, (i) => [`p${i}`, { at: [1, 0, 0] }]) },
      ],
    });
  }),
  'lists of an encounter': many(20_000, (folder, n) => {
    const zones = times(n, (i) => ({ id: `p${i}`, at: [0, 0, 0], radius: 1 }));
    child(folder, 'child.json', { pieces: cubes(n), zones, values: keyed(n, (i) => [`v${i}`, i]) });
    const ids = times(n, (i) => `p${i}`);
    return level(folder, {
      encounter: 'child',
      objectives: ids,
      activeZones: ids,
      values: keyed(n, (i) => [`w${i}`, i]),
    });
  }),
  'children in the wrong case': many(4000, (folder, n) => {
    for (let i = 0; i < n; i++) child(folder, `parts/c${i}.json`, { pieces: cubes(1) });
    return level(folder, { pieces: times(n, (i) => ({ id: `n${i}`, ensemble: `parts/C${i}` })) });
  }),
  'children that are missing': many(
    4000,
    (folder, n) => {
      for (let i = 0; i < n; i++) child(folder, `parts/c${i}.json`, { pieces: cubes(1) });
      return level(folder, { pieces: times(n, (i) => ({ id: `n${i}`, ensemble: `parts/d${i}` })) });
    },
    refused,
  ),
  'rooms joined to one hub': many(8000, (folder, n) => {
    const rooms = times(n, (i) =>
      tiles(`r${i}`, { set: 'rooms', area: [[i, 1, 1, 1]], joins: ['hub'] }),
    );
    return level(folder, {
      pieces: [
        tiles('hub', { set: 'rooms', area: [[0, 0, n, 1]], joins: rooms.map((room) => room.id) }),
        ...rooms,
      ],
    });
  }),
  'rectangles, holes and sides': many(20_000, (folder, n) =>
    level(folder, {
      pieces: [
        tiles('t', {
          set: 'rooms',
          area: times(n, (i) => [3 * i, 0, 2, 1]),
          holes: times(n, (i) => [3 * i, 0, 1, 1]),
          sides: keyed(n, (i) => [`${3 * i}_0_N`, false]),
        }),
      ],
    }),
  ),
  'rectangles that overlap': many(8000, (folder, n) =>
    level(folder, { pieces: [tiles('t', { area: times(n, (i) => [i, 0, n, 1]) })] }),
  ),
  'provinces that overlap': many(8000, (folder, n) => {
    const provinces = cubes(n, (i) => ({
      at: [i / n, 0, 0],
      features: { province: { footprint: square(30) } },
    }));
    return level(folder, { pieces: provinces });
  }),
  'provinces inside a large one': many(40_000, (folder, n) => {
    const provinces = cubes(n, (i) => ({
      at: [3 * i, 0, 0],
      features: { province: { footprint: square(i ? 1 : 4 * n) } },
    }));
    return instead(
      level(folder, { pieces: [{ id: 'land', features: { ground: {} } }, ...provinces] }),
      'inspect',
      '--json',
    );
  }),
  'definitions of a schema': many(40_000, (folder, n) =>
    feature(
      folder,
      {
        $defs: keyed(n, (i) => [`d${i}`, { type: 'number' }]),
        properties: keyed(n, (i) => [`k${i}`, { $ref: `#/$defs/d${i}` }]),
      },
      { k0: 1 },
    ),
  ),
  'properties of a schema': many(40_000, (folder, n) =>
    feature(
      folder,
      {
        properties: keyed(n, (i) => [`k${i}`, { default: 0 }]),
        required: times(n, (i) => `k${i}`),
      },
      keyed(n, (i) => [`k${i}`, i]),
    ),
  ),
  'choices of a schema': many(40_000, (folder, n) =>
    feature(
      folder,
      { properties: { a: { uniqueItems: true, items: { enum: times(n, (i) => `c${i}`) } } } },
      { a: times(n, (i) => `c${i}`) },
    ),
  ),
  'meshes of one file': many(20_000, (folder, n) =>
    instead(
      level(folder, {
        libraries: [{ name: 'one', url: model(folder, namedNodes(n)) }],
        pieces: cubes(n, (i) => ({ mesh: `n${i}` })),
      }),
      'export',
      '-o',
      'out.glb',
    ),
  ),
  'a chain of nodes': many(40_000, (folder, n) => [
    'kit',
    model(folder, {
      nodes: times(n, (i) => ({
        name: `n${i}`,
        mesh: 0,
        children: i < n - 1 ? [i + 1] : undefined,
      })),
    }),
  ]),
  'clips of a model': many(20_000, (folder, n) => {
    const animations = times(n, (i) => ({
      name: `c${i}`,
      samplers: [{ input: 1, output: 2 }],
      channels: [{ sampler: 0, target: { node: i, path: 'translation' } }],
    }));
    return [
      'world',
      'import-model',
      model(folder, { ...namedNodes(n), animations }),
      `out${n}.json`,
    ];
  }),
  'places of a world': many(20_000, (folder, n) => {
    world(folder, {
      start: 'a0',
      places: times(n, (i) => ({ id: `a${i}`, spawn: [0, 0, 0], objects: [box(i)] })),
    });
    return ['world', 'simulate', 'world.json', '--ticks', '2'];
  }),
  'pieces to lay out': many(200_000, (folder, n) =>
    instead(level(folder, { pieces: cubes(n) }), 'fmt'),
  ),
};
