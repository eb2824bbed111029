// How the load benchmark's peers in Node report a run. See ../runs.mjs.
import { existsSync, readFileSync } from 'node:fs';

function peakBytes() {
  if (!existsSync('/proc/self/status')) return 0;
  return 1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))?.[1] ?? 0);
}

/** @param {ArrayLike<number>} matrices */
function summarise(matrices) {
  const sums = new Array(16).fill(0);
  for (let i = 0; i < matrices.length; i++) sums[i % 16] += matrices[i];
  return { count: matrices.length / 16, sums };
}

/** @type {(milliseconds: number, batches: {name: string, matrices: ArrayLike<number>}[]) => void} */
export function printPeerRun(milliseconds, batches) {
  const meshes = Object.fromEntries(batches.map(({ name, matrices }) => [name, summarise(matrices)]));
  console.log(JSON.stringify({ milliseconds, peakBytes: peakBytes(), meshes }));
}
