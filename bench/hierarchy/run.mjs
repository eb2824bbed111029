// The hierarchy benchmark. Both sides read one tree, move its root or all its nodes, and work out
// every world matrix; then all the matrices are compared. The last part moves one leaf of a small
// world and of a large one.
//
//     ./dev bench hierarchy [--runs 5] [--nodes 65536] [--entities 1000000]
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { printRow } from '../table.mjs';

/** @import { Run } from '../runs.mjs' */

const LEAST_SPEED_UP = 10;
const MOST_GROWTH = 1.5;

/**
 * Each node's parent is any earlier one, by chance.
 * @type {(count: number) => object}
 */
function randomTree(count) {
  let state = 1;
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const numbers = (/** @type {number} */ length, low = -1, high = 1) =>
    Array.from({ length }, () => low + (high - low) * random());
  const idOf = (/** @type {number} */ index) => `n${String(index).padStart(8, '0')}`;
  const entities = Array.from({ length: count }, (_, index) => {
    const turn = numbers(4);
    const rotation = turn.map((part) => part / Math.hypot(...turn));
    const pose = { position: numbers(3, -9, 9), rotation, scale: numbers(3, 0.8, 1.25) };
    const parentId = idOf(Math.floor(random() * index));
    const components = {
      Transform: { version: 2, value: pose },
      PlaceMembership: { version: 1, value: { placeId: 'hall' } },
      ...(index > 0 && { Parent: { version: 1, value: { parentId } } }),
    };
    return { id: idOf(index), components };
  });
  return { format: 'snapshot.1', entities };
}

/**
 * A run warms itself: it gives the median processor time of 15 rounds.
 * @type {(program: string, ...args: string[]) => Run}
 */
const run = (program, ...args) => JSON.parse(execFileSync(program, args, { encoding: 'utf8' }));

/** @type {(paths: string[], count: number) => void} */
function insistOnSameMatrices(paths, count) {
  const files = paths.map((path) => new Uint8Array(readFileSync(path)));
  const [ours, peer] = files.map((bytes) => new Float64Array(bytes.buffer));
  assert.deepEqual([ours.length, peer.length], [16 * count, 16 * count]);
  const wrong = ours.findIndex((value, i) => !(Math.abs(value - peer[i]) < 1e-9));
  assert.equal(wrong, -1, `the matrices of node ${wrong >> 4} differ`);
}

const { values: options } = parseArgs({
  options: {
    build: { type: 'string', default: 'build' },
    out: { type: 'string' },
    nodes: { type: 'string', default: '65536' },
    entities: { type: 'string', default: '1000000' },
    runs: { type: 'string', default: '5' },
  },
});
const [nodes, entities, runCount] = [options.nodes, options.entities, options.runs].map(Number);
assert.ok(
  [nodes, entities - 1, runCount].every((count) => Number.isInteger(count) && count > 0),
  '--nodes and --runs take whole numbers above 0, and --entities one above 1',
);
const folder = resolve(options.out ?? join(options.build, 'bench/levels'));
const ourProgram = resolve(options.build, 'bench/bench_hierarchy');
const peerScript = fileURLToPath(new URL('peer.mjs', import.meta.url));
const [tree, ...results] = ['tree.json', 'ours.bin', 'peer.bin'].map((name) => join(folder, name));

mkdirSync(folder, { recursive: true });
writeFileSync(tree, JSON.stringify(randomTree(nodes)));

const count = (/** @type {number} */ number) => number.toLocaleString('en');
const works = {
  root: `World matrices of ${count(nodes)} nodes`,
  all: 'The same, with every node written',
};
for (const [mode, work] of Object.entries(works)) {
  const [ours, peer] = /** @type {number[][]} */ ([[], []]);
  // The sides take turns, so that a slow spell of the machine falls on both alike.
  for (let round = 0; round < runCount; round++) {
    ours.push(run(ourProgram, mode, tree, results[0]).milliseconds);
    peer.push(run(process.execPath, peerScript, mode, tree, results[1]).milliseconds);
    insistOnSameMatrices(results, nodes);
  }
  const leastSpeedUp = mode === 'root' ? LEAST_SPEED_UP : undefined;
  printRow({ work, unit: 'ms', ours, peerName: 'three.js', peer, leastSpeedUp });
}

const [small, large] = [1000, entities].map((size) =>
  Array.from({ length: runCount }, () => 1000 * run(ourProgram, 'leaf', `${size}`).milliseconds),
);
printRow({
  work: `Move one leaf of ${count(entities)} entities`,
  unit: 'µs',
  ours: large,
  peerName: 'One of 1,000',
  peer: small,
  mostShare: MOST_GROWTH,
});
