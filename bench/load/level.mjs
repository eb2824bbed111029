// Writes the benchmark's levels: a large town, pretty-printed, the same on every run.
import { appendFileSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';

/**
 * @typedef {object} Piece
 * @property {string} id
 * @property {string} mesh
 * @property {number[]} at
 * @property {number[]} rot
 * @property {number | number[]} scale
 * @property {string} [role]
 * @property {object} [features]
 * @property {object} [values]
 */

const project = {
  features: {
    breakable: {
      type: 'object',
      properties: {
        strength: { type: 'number', minimum: 0, default: 10 },
        debris: { enum: ['wood', 'stone', 'glass'], default: 'wood' },
      },
    },
    sway: {
      type: 'object',
      properties: {
        degrees: { type: 'number', minimum: 0, maximum: 45, default: 3 },
        period: { type: 'number', exclusiveMinimum: 0, default: 4 },
      },
    },
  },
  roles: {
    prop: { label: 'Prop', features: { breakable: {} } },
    cover: { label: 'Cover', features: { breakable: { strength: 80, debris: 'stone' } } },
  },
};

let seed = 1;

/** A number with so many decimals. @type {(low: number, high: number, decimals?: number) => number} */
function between(low, high, decimals = 3) {
  seed = (seed * 48271) % 2147483647;
  return Number((low + (seed / 2147483647) * (high - low)).toFixed(decimals));
}

/** @type {(share: number) => boolean} */
const chance = (share) => between(0, 1) < share;

/** @type {(choices: string[]) => string} */
const oneOf = (choices) => choices[Math.floor(between(0, 1e6, 0)) % choices.length];

/** @type {(index: number, meshes: string[]) => Piece} */
function makePiece(index, meshes) {
  const mesh = oneOf(meshes);
  const lean = chance(0.3) ? 8 : 0;
  const size = () => between(0.7, 1.4);
  /** @type {Piece} */
  const piece = {
    id: `${mesh}-${index}`,
    mesh,
    at: [between(-2000, 2000), between(0, 40), between(-2000, 2000)],
    rot: [between(-lean, lean, 1), between(-180, 180, 1), between(-lean, lean, 1)],
    scale: chance(0.2) ? [size(), size(), size()] : size(),
  };
  if (chance(0.3)) piece.role = oneOf(['prop', 'cover']);
  if (chance(0.27)) {
    piece.features = chance(0.5)
      ? { breakable: { strength: between(1, 200, 0), debris: oneOf(['wood', 'stone', 'glass']) } }
      : { sway: { degrees: between(1, 10, 1), period: between(2, 8, 1) } };
  }
  if (chance(0.27)) {
    piece.values = { district: oneOf(['docks', 'market', 'old town']), worth: between(1, 500, 0) };
  }
  return piece;
}

/**
 * Writes a level that uses every model in a kit's folder, and its project file beside it.
 * @type {(path: string, kit: string, count: number) => void}
 */
export function writeLevel(path, kit, count) {
  const models = readdirSync(kit).filter((name) => /\.(glb|gltf)$/.test(name));
  const meshes = models.map((name) => name.replace(/(\.glb|\.gltf)+$/, '')).sort();
  if (meshes.length === 0) throw new Error(`there are no models in ${kit}`);
  writeFileSync(join(dirname(path), 'ensemble.project.json'), JSON.stringify(project, null, 2));

  // The text is what JSON.stringify(level, null, 2) would give, made a part at a time.
  const libraries = [{ name: 'town', url: relative(dirname(path), kit) }];
  const head = JSON.stringify({ name: 'town', libraries }, null, 2).slice(0, -'\n}'.length);
  writeFileSync(path, `${head},\n  "pieces": [`);
  seed = 1;
  let text = '';
  for (let index = 0; index < count; index++) {
    const piece = JSON.stringify(makePiece(index, meshes), null, 2);
    text += `${index ? ',' : ''}\n${piece}`.replaceAll('\n', '\n    ');
    if (text.length > 1 << 20) {
      appendFileSync(path, text);
      text = '';
    }
  }
  appendFileSync(path, `${text}\n  ]\n}\n`);
}
