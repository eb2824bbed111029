// What the benchmarks share: timed runs in fresh processes, and their medians.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';

/**
 * @typedef {object} Run
 * @property {number} milliseconds
 * @property {number} [readMilliseconds] the part of our time spent reading and checking
 * @property {number} peakBytes
 * @property {number} [startBytes] what the process held before the work began
 * @property {Record<string, {count: number, sums: number[]}>} meshes sums of each matrix element
 */

/**
 * The second of two runs. The first warms the file cache, and on a virtual machine also the memory,
 * whose first touch can cost more than the load itself.
 * @type {(program: string, ...args: string[]) => Run}
 */
export function run(program, ...args) {
  execFileSync(program, args);
  return JSON.parse(execFileSync(program, args, { encoding: 'utf8' }));
}

/** @type {(ours: Run, peer: Run, pieces: number) => void} */
export function insistOnAgreement(ours, peer, pieces) {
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
export function median(values) {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** @type {(runs: Run[]) => number} */
export const medianTime = (runs) => median(runs.map((one) => one.milliseconds));

/** @type {(name: string, runs: Run[]) => void} */
export function printSide(name, runs) {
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
