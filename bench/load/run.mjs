// The load benchmark. Ensemble reads, checks and builds a level; three.js and Babylon make instances
// of the same file, and simdjson only parses it. The sides take turns, each run is a fresh process
// that times itself, and every run must agree with ours.
//
//     ./dev bench load [--runs 7] [--pieces 100000] [--kit FOLDER]
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { insistOnAgreement, printSide, run } from '../runs.mjs';
import { printRow } from '../table.mjs';
import { writeLevel } from './level.mjs';

/** @import { Run } from '../runs.mjs' */

const MOST_BABYLON_RUNS = 2;

const { values: options } = parseArgs({
  options: {
    build: { type: 'string', default: 'build' },
    kit: { type: 'string' },
    out: { type: 'string' },
    pieces: { type: 'string', default: '100000' },
    runs: { type: 'string', default: '7' },
  },
});
const [count, runCount] = [Number(options.pieces), Number(options.runs)];
assert.ok(
  [count, runCount].every((number) => Number.isInteger(number) && number > 0),
  '--pieces and --runs take whole numbers above 0',
);
const kit = resolve(options.kit ?? join(options.build, 'starter/kits/starter'));
const folder = resolve(options.out ?? join(options.build, 'bench/levels'));
const ourProgram = resolve(options.build, 'bench/bench_load');
const simdjsonProgram = resolve(options.build, 'bench/bench_simdjson');
const [path, largePath] = [count, 10 * count].map((size) => join(folder, `town-${size}.json`));

/** @type {(name: string) => string} */
const script = (name) => fileURLToPath(new URL(name, import.meta.url));

/** Our default allocator asks for large pages, so simdjson's malloc is told to as well. */
const runSimdjson = (/** @type {string} */ level) =>
  run('env', 'GLIBC_TUNABLES=glibc.malloc.hugetlb=1', simdjsonProgram, level);

/** Once only: it takes seconds, and the others have warmed the cache. @returns {Run} */
function runBabylon() {
  const args = ['--max-old-space-size=8192', script('babylon.mjs'), path];
  return JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' }));
}

/** simdjson makes no matrices, so it is held to the counts and positions. @type {(one: Run) => Run} */
function positionsOf(one) {
  const meshes = Object.entries(one.meshes).map(([name, mesh]) => {
    return [name, { count: mesh.count, sums: mesh.sums.slice(12, 15) }];
  });
  return { ...one, meshes: Object.fromEntries(meshes) };
}

mkdirSync(folder, { recursive: true });
writeLevel(path, kit, count);
writeLevel(largePath, kit, 10 * count);
const hasSimdjson = existsSync(simdjsonProgram);
if (!hasSimdjson) console.log('simdjson was not found when this was built, so it is left out');

/** @type {Record<'ours' | 'three' | 'babylon' | 'simdjson' | 'large', Run[]>} */
const runs = { ours: [], three: [], babylon: [], simdjson: [], large: [] };

// The sides take turns, so that a slow spell of the machine falls on all alike.
for (let round = 0; round < runCount; round++) {
  const ours = run(ourProgram, path);
  runs.ours.push(ours);
  runs.three.push(run(process.execPath, script('three.mjs'), path));
  insistOnAgreement(ours, runs.three[round], count);
  if (hasSimdjson) {
    runs.simdjson.push(runSimdjson(path));
    insistOnAgreement(positionsOf(ours), positionsOf(runs.simdjson[round]), count);
  }
  if (round < MOST_BABYLON_RUNS) {
    runs.babylon.push(runBabylon());
    insistOnAgreement(ours, runs.babylon[round], count);
  }
  runs.large.push(run(ourProgram, largePath));
  insistOnAgreement(runs.large[round], runs.large[0], 10 * count);
}
if (hasSimdjson) {
  insistOnAgreement(positionsOf(runs.large[0]), positionsOf(runSimdjson(largePath)), 10 * count);
}
rmSync(largePath);

const fileMegabytes = statSync(path).size / 1e6;
const [pieces, largePieces] = [count, 10 * count].map((n) => `${n.toLocaleString('en')} pieces`);
console.log(`${pieces}, ${fileMegabytes.toFixed(1)} MB; all sides agree`);
printSide('Ensemble', runs.ours);
printSide('three.js', runs.three);
printSide('Babylon', runs.babylon);
if (hasSimdjson) printSide('simdjson', runs.simdjson);
console.log(largePieces);
printSide('Ensemble', runs.large);
console.log();

/** @type {(side: Run[]) => number[]} */
const times = (side) => side.map((one) => one.milliseconds);

/** @type {(side: Run[]) => number[]} */
const memory = (side) => side.map((one) => one.peakBytes / 1e6);

const load = { work: `Read, check and build ${pieces}`, unit: 'ms', ours: times(runs.ours) };
printRow({ ...load, peerName: 'three.js', peer: times(runs.three), leastSpeedUp: 5 });
printRow({ ...load, peerName: 'Babylon', peer: times(runs.babylon) });
if (hasSimdjson) {
  printRow({ ...load, peerName: "simdjson's parse", peer: times(runs.simdjson), mostShare: 3 });
}
const hasMemory = runs.ours[0].peakBytes > 0;
if (hasMemory) {
  const row = { unit: 'MB', peerName: 'the file', peer: [fileMegabytes], mostShare: 3.5 };
  const added = runs.ours.map((one) => (one.peakBytes - (one.startBytes ?? 0)) / 1e6);
  printRow({ ...row, work: 'Its peak memory', ours: memory(runs.ours) });
  printRow({ ...row, work: 'The same, less the idle process', ours: added });
}
const growth = { peerName: pieces, mostShare: 11 };
const work = `Read, check and build ${largePieces}`;
printRow({ ...growth, work, unit: 'ms', ours: times(runs.large), peer: times(runs.ours) });
if (hasMemory) {
  const row = { work: 'Its peak memory', unit: 'MB', ours: memory(runs.large) };
  printRow({ ...row, ...growth, peer: memory(runs.ours) });
}
