// Writes a town of the starter kit: a grid of streets around terraces, cottages with gardens,
// yards, markets and parks. It is the same on every run.
import { writeFileSync } from 'node:fs';
import { dirname, relative } from 'node:path';

/** @typedef {{mesh: string, at: number[], rot: number[]}} Piece */

const TILE = 4;
const BLOCK = { width: 13 * TILE, depth: 8 * TILE };
const FEWEST_IN_A_BLOCK = 40;
const TERRACED = ['house-red', 'house-yellow', 'house-blue'];
const TREES = ['tree', 'tree', 'tree-autumn', 'pine'];
const GOODS = ['crate', 'barrel'];

/** The place of the eye, 1.7 m over the road, on a street that runs along X. */
const EYE = [10, 1.9, 0.6];

/** All but the camera have their default settings. */
const SETTING = [
  { id: 'sun', at: [-0.5, 1, 0.6], features: { sun: {} } },
  { id: 'sky', features: { skybox: {} } },
  { id: 'fog', features: { fog: {} } },
  { id: 'grass', features: { ground: { width: 4000, height: 4000, color: '#6f9a4a' } } },
  {
    id: 'camera',
    at: [EYE[0] + 20, EYE[1], EYE[2]],
    features: { camera: { distance: 20, heading: 180, elevation: 0 } },
  },
];

/** @type {(column: number, row: number) => Piece[]} */
function block(column, row) {
  let state = Math.imul(column, 73856093) ^ Math.imul(row, 19349663) ^ 0x5bd1e995;
  const random = () => {
    state = (Math.imul(state ^ (state >>> 15), 1664525) + 1013904223) | 0;
    return (state >>> 8) / 2 ** 24;
  };
  const pick = (/** @type {string[]} */ names) => names[Math.floor(random() * names.length)];

  /** @type {Piece[]} */
  const pieces = [];
  /** @type {(mesh: string, x: number, z: number, yaw?: number, y?: number) => void} */
  const put = (mesh, x, z, yaw = 0, y = 0) => {
    const at = [column * BLOCK.width + x, y, row * BLOCK.depth + z];
    pieces.push({ mesh, at: at.map((part) => Math.round(100 * part) / 100), rot: [0, yaw, 0] });
  };
  /** @type {(names: string[], count: number, margin: number, y?: number) => void} */
  const strew = (names, count, margin, y = 0) => {
    for (let i = 0; i < count; i++) {
      const x = 5 + random() * (BLOCK.width - 10);
      const z = margin + random() * (BLOCK.depth - 2 * margin);
      put(pick(names), x, z, Math.floor(360 * random()), y);
    }
  };
  /** @type {(names: string[], count: number, setback: number, props: string[]) => void} */
  const line = (names, count, setback, props) => {
    for (let i = 0; i < count; i++) {
      const x = 4 + ((i + 0.5) * (BLOCK.width - 8)) / count;
      put(pick(names), x, setback, 180);
      put(pick(names), x, BLOCK.depth - setback);
      if (random() < 0.6) put(pick(props), x + 1.6, 3.3, Math.floor(360 * random()));
      if (random() < 0.6) put(pick(props), x - 1.6, BLOCK.depth - 3.3, Math.floor(360 * random()));
    }
  };

  put('road-crossing', 0, 0);
  for (let x = TILE; x < BLOCK.width; x += TILE) put('road-straight', x, 0);
  for (let z = TILE; z < BLOCK.depth; z += TILE) put('road-straight', 0, z, 90);
  for (let x = 6; x < BLOCK.width; x += 26) {
    put('lamp', x, 2.3);
    put('lamp', x + 13, BLOCK.depth - 2.3);
  }

  const kind = random();
  if (kind < 0.4) {
    line(TERRACED, 11, 7.5, GOODS);
    strew([...TREES, 'bush'], 8, 14);
  } else if (kind < 0.72) {
    line(['cottage', 'cottage', 'inn'], 4, 8.5, ['bush']);
    strew([...TREES, 'bush'], 14, 14);
  } else if (kind < 0.82) {
    line(['warehouse'], 4, 9, GOODS);
    strew(GOODS, 12, 14.5);
  } else if (kind < 0.9) {
    for (let x = TILE; x < BLOCK.width; x += TILE) {
      for (let z = TILE; z < BLOCK.depth; z += TILE) put('plaza', x, z);
    }
    put('tower', BLOCK.width / 2, BLOCK.depth / 2);
    strew(['stall', ...GOODS], 24, 5, 0.2);
  } else {
    strew([...TREES, 'bush', 'bush', 'rock'], 36, 5);
  }
  return pieces;
}

/**
 * Writes the `count` pieces of the endless town that are nearest to the eye.
 * @type {(path: string, kit: string, count: number) => void}
 */
export function writeTown(path, kit, count) {
  const radius = Math.sqrt((count * BLOCK.width * BLOCK.depth) / FEWEST_IN_A_BLOCK / Math.PI);
  const columns = Math.ceil(radius / BLOCK.width) + 1;
  const rows = Math.ceil(radius / BLOCK.depth) + 1;
  const pieces = [];
  for (let column = -columns; column <= columns; column++) {
    for (let row = -rows; row <= rows; row++) pieces.push(...block(column, row));
  }
  const nearest = pieces
    .map((piece) => ({ piece, distance: Math.hypot(piece.at[0] - EYE[0], piece.at[2] - EYE[2]) }))
    .sort((a, b) => a.distance - b.distance)
    .slice(0, count)
    .map(({ piece }, i) => ({ id: `p${i}`, ...piece }));
  const libraries = [{ name: 'starter', url: relative(dirname(path), kit) }];
  const level = { name: 'town', libraries, pieces: [...SETTING, ...nearest] };
  writeFileSync(path, JSON.stringify(level));
}
