// The load benchmark. Ensemble reads, checks and builds a level; three.js parses the same file into
// InstancedMeshes. The two take turns, each run is a fresh process that times itself, and every
// run's matrices must agree with the other side's.
//
//     ./dev bench load [--runs 5] [--pieces 100000] [--kit FOLDER]
import assert from 'node:assert/strict';
import { mkdirSync, statSync } from 'node:fs';
import { cpus } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { REVISION } from 'three';
import { insistOnAgreement, medianTime, printSide, run } from '../runs.mjs';
import { writeLevel } from './level.mjs';

/** @import { Run } from '../runs.mjs' */

/**
 * @typedef {{pieces: number, path: string, ours: Run[], peer: Run[]}} Level
 */

const LEAST_SPEED_UP = 3;
const MOST_GROWTH = 12;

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
    runs: { type: 'string', default: '5' },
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
  return { pieces, path: join(folder, `town-${pieces}.json`), ours: [], peer: [] };
});

// The sides take turns, so that a slow spell of the machine falls on both alike.
for (const level of levels) {
  writeLevel(level.path, kit, level.pieces);
  for (let round = 0; round < runCount; round++) {
    const ours = run(ourProgram, level.path);
    const peer = run(process.execPath, '--max-old-space-size=8192', peerScript, level.path);
    insistOnAgreement(ours, peer, level.pieces);
    level.ours.push(ours);
    level.peer.push(peer);
  }
}
printResults(levels);
