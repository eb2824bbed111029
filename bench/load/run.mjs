// The load benchmark. Ensemble reads, checks and builds a level; three.js parses the same file into
// InstancedMeshes. The two take turns, each run is a fresh process that times itself, and every
// run's matrices must agree with the other side's.
//
//     ./dev bench load [--runs 7] [--pieces 100000] [--kit FOLDER]
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, statSync } from 'node:fs';
import { cpus } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { REVISION } from 'three';
import { writeLevel } from './level.mjs';

/**
 * @typedef {object} Run
 * @property {number} milliseconds
 * @property {number} [readMilliseconds] the part of our time spent reading and checking
 * @property {number} peakBytes
 * @property {Record<string, {count: number, sums: number[]}>} meshes sums of each matrix element
 *
 * @typedef {{pieces: number, path: string, ours: Run[], peer: Run[]}} Level
 */

const LEAST_SPEED_UP = 3;
const MOST_GROWTH = 12;

/** @type {(program: string, ...args: string[]) => Run} */
const run = (program, ...args) => JSON.parse(execFileSync(program, args, { encoding: 'utf8' }));

/** @type {(ours: Run, peer: Run, pieces: number) => void} */
function insistOnAgreement(ours, peer, pieces) {
  assert.deepEqual(Object.keys(ours.meshes).sort(), Object.keys(peer.meshes).sort());
  let total = 0;
  for (const [name, { count, sums }] of Object.entries(ours.meshes)) {
    assert.equal(count, peer.meshes[name].count, `the counts of ${name} differ`);
    // Both round the same doubles to floats, so only a rare last bit differs.
    const agree = sums.every((sum, i) => Math.abs(sum - peer.meshes[name].sums[i]) < 1e-3);
    assert.ok(agree, `the matrices of ${name} differ`);
    total += count;
  }
  assert.equal(total, pieces);
}

/** @type {(values: number[]) => number} */
function median(values) {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** @type {(runs: Run[]) => number} */
const medianTime = (runs) => median(runs.map((one) => one.milliseconds));

/** @type {(name: string, runs: Run[]) => void} */
function printSide(name, runs) {
  const times = runs.map((one) => one.milliseconds);
  const range = `(${Math.min(...times).toFixed(0)} to ${Math.max(...times).toFixed(0)})`;
  const peak = Math.max(...runs.map((one) => one.peakBytes));
  const read = median(runs.map((one) => one.readMilliseconds ?? 0));
  const cells = [
    `  ${name.padEnd(8)} ${medianTime(runs).toFixed(1).padStart(8)} ms ${range.padEnd(16)}`,
    peak ? `peak ${(peak / 1e6).toFixed(0).padStart(4)} MB` : '',
    read ? `read and check ${read.toFixed(1)} ms` : '',
  ];
  console.log(cells.join('  ').trimEnd());
}

/** @type {(levels: Level[]) => void} */
function printResults([small, large]) {
  for (const { pieces, path, ours, peer } of [small, large]) {
    const megabytes = (statSync(path).size / 1e6).toFixed(1);
    console.log(`\n${pieces.toLocaleString('en')} pieces, ${megabytes} MB; both sides agree`);
    printSide('Ensemble', ours);
    printSide('three.js', peer);
  }
  const speedUp = medianTime(small.peer) / medianTime(small.ours);
  const growth = medianTime(large.ours) / medianTime(small.ours);
  const verdict = (/** @type {boolean} */ met) => (met ? 'met' : 'MISSED');
  console.log(`
Speed beside three.js      ${speedUp.toFixed(2)}x; the target is at least ${LEAST_SPEED_UP}x: \
${verdict(speedUp >= LEAST_SPEED_UP)}
Time for 10x the pieces    ${growth.toFixed(2)}x; the target is at most ${MOST_GROWTH}x: \
${verdict(growth <= MOST_GROWTH)}`);
}

const { values: options } = parseArgs({
  options: {
    build: { type: 'string', default: 'build' },
    kit: { type: 'string' },
    out: { type: 'string' },
    pieces: { type: 'string', default: '100000' },
    runs: { type: 'string', default: '7' },
  },
});
const [smallCount, runCount] = [Number(options.pieces), Number(options.runs)];
assert.ok(
  [smallCount, runCount].every((count) => Number.isInteger(count) && count > 0),
  '--pieces and --runs take whole numbers above 0',
);
const kit = resolve(options.kit ?? join(options.build, 'starter/kits/starter'));
const folder = resolve(options.out ?? join(options.build, 'bench/levels'));
const ourProgram = resolve(options.build, 'bench/bench_load');
const peerScript = fileURLToPath(new URL('peer.mjs', import.meta.url));

console.log(`${cpus()[0]?.model}; Node ${process.version}; three.js r${REVISION}`);
console.log(`Medians of ${runCount} runs, with the models in ${kit}`);
mkdirSync(folder, { recursive: true });

/** @type {Level[]} */
const levels = [smallCount, 10 * smallCount].map((pieces) => {
  const path = join(folder, `town-${pieces}.json`);
  writeLevel(path, kit, pieces);
  return { pieces, path, ours: [], peer: [] };
});

// Every round runs all four, so that a slow spell of the machine falls on all alike.
for (let round = 0; round < runCount; round++) {
  for (const level of levels) {
    const ours = run(ourProgram, level.path);
    const peer = run(process.execPath, '--max-old-space-size=8192', peerScript, level.path);
    insistOnAgreement(ours, peer, level.pieces);
    level.ours.push(ours);
    level.peer.push(peer);
  }
}
printResults(levels);
