// The hierarchy benchmark. Both sides read one tree, move its root or all its nodes, and work out
// every world matrix; then all the matrices are compared. The last part moves one leaf of a small
// world and of a large one.
//
//     ./dev bench hierarchy [--runs 5] [--nodes 65536] [--entities 1000000]
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { REVISION } from 'three';
import { medianTime } from '../runs.mjs';

/** @import { Run } from '../runs.mjs' */

const LEAST_SPEED_UP = 5;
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

/** @type {(name: string, runs: Run[], unit: string, factor: number) => void} */
function printTimes(name, runs, unit, factor) {
  const times = runs.map((one) => one.milliseconds);
  const [middle, least, most] = [medianTime(runs), Math.min(...times), Math.max(...times)].map(
    (time) => (time * factor).toFixed(2),
  );
  console.log(`  ${name.padEnd(10)} ${middle.padStart(8)} ${unit} (${least} to ${most})`);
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
const verdict = (/** @type {boolean} */ met) => (met ? 'met' : 'MISSED');

console.log(`${cpus()[0]?.model}; Node ${process.version}; three.js r${REVISION}`);
console.log(`Medians of ${runCount} runs`);
mkdirSync(folder, { recursive: true });
writeFileSync(tree, JSON.stringify(randomTree(nodes)));

for (const [mode, what] of Object.entries({ root: 'the root', all: 'every node' })) {
  /** @type {Run[][]} */
  const [ours, peer] = [[], []];
  // The sides take turns, so that a slow spell of the machine falls on both alike.
  for (let round = 0; round < runCount; round++) {
    ours.push(run(ourProgram, mode, tree, results[0]));
    peer.push(run(process.execPath, peerScript, mode, tree, results[1]));
    insistOnSameMatrices(results, nodes);
  }
  const ratio = medianTime(peer) / medianTime(ours);
  const target = `; the target is at least ${LEAST_SPEED_UP}x: ${verdict(ratio >= LEAST_SPEED_UP)}`;
  console.log(`\n${nodes.toLocaleString('en')} nodes, moving ${what}; both sides agree`);
  printTimes('Ensemble', ours, 'ms', 1);
  printTimes('three.js', peer, 'ms', 1);
  console.log(`Speed beside three.js: ${ratio.toFixed(2)}x${mode === 'root' ? target : ''}`);
}

console.log('\nMoving one leaf, by the number of entities');
const [small, large] = [1000, entities].map((count) => {
  const runs = Array.from({ length: runCount }, () => run(ourProgram, 'leaf', String(count)));
  printTimes(count.toLocaleString('en'), runs, 'µs', 1000);
  return medianTime(runs);
});
console.log(`Time in the large world: ${(large / small).toFixed(2)}x; the target is at most \
${MOST_GROWTH}x: ${verdict(large / small <= MOST_GROWTH)}`);
