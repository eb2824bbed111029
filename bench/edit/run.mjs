// The edit benchmark: the load benchmark's town is worked on in the editor, and then in the core.
//
//     ./dev bench edit [--runs 5] [--pieces 100000] [--core-only]
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { writeLevel } from '../load/level.mjs';
import { median } from '../runs.mjs';
import { printRow } from '../table.mjs';

/** @typedef {{load: number, moves: {count: number, first: number, median: number}[]}} EditRun */

const { values: options } = parseArgs({
  options: {
    build: { type: 'string', default: 'build' },
    'core-only': { type: 'boolean', default: false },
    out: { type: 'string' },
    pieces: { type: 'string', default: '100000' },
    runs: { type: 'string', default: '5' },
  },
});
const count = Number(options.pieces);
const folder = resolve(options.out ?? join(options.build, 'bench/edit-level'));
const path = join(folder, 'town.json');
mkdirSync(folder, { recursive: true });
writeLevel(path, resolve(options.build, 'starter/kits/starter'), count);

const editor = resolve(options.build, 'bench/bench_editor');
if (!options['core-only'] && existsSync(editor)) {
  console.log('The editor, from input events to triangles and envelopes');
  const state = join(folder, 'state');
  rmSync(state, { recursive: true, force: true });
  execFileSync(editor, [path, state], { stdio: 'inherit' });
  console.log();
}

/** @returns {EditRun} */
function runCore() {
  const program = resolve(options.build, 'bench/bench_edit');
  return JSON.parse(execFileSync(program, [path], { encoding: 'utf8' }));
}

// The first only warms the machine.
const runs = Array.from({ length: Number(options.runs) + 1 }, runCore).slice(1);
console.log('The core alone, into arrays; the result agrees with a fresh load');
runs[0].moves.forEach((move, i) => {
  const usual = median(runs.map((one) => one.moves[i].median)).toFixed(3);
  const first = median(runs.map((one) => one.moves[i].first)).toFixed(3);
  console.log(`${String(move.count).padStart(5)} moved in ${usual} ms; the first time ${first} ms`);
});
console.log();
printRow({
  work: `Move one piece of ${count.toLocaleString('en')}, checked and rebuilt`,
  unit: 'ms',
  ours: runs.map((one) => one.moves[0].median),
  peerName: 'our full load',
  peer: runs.map((one) => one.load),
  mostShare: 0.005,
});
