// The town benchmark: frames from a street of a large town, beside the same frames of only its
// nearest pieces. It stops unless the town's picture agrees with one that is drawn in full detail.
//
//     ./dev bench town [--runs 9] [--pieces 100000] [--nearest 1000] [--rows 720]
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { printRow } from '../table.mjs';
import { writeTown } from './level.mjs';

/** Of the pixels, this share may have a channel that differs by more than 16 of 255. */
const MOST_DIFFERING = 0.001;

const { values: options } = parseArgs({
  options: {
    build: { type: 'string', default: 'build' },
    out: { type: 'string' },
    pieces: { type: 'string', default: '100000' },
    nearest: { type: 'string', default: '1000' },
    rows: { type: 'string', default: '720' },
    runs: { type: 'string', default: '9' },
  },
});
assert.ok(
  [options.pieces, options.nearest, options.rows, options.runs].every((n) => /^[1-9]\d*$/.test(n)),
  '--pieces, --nearest, --rows and --runs take whole numbers above 0',
);
const program = resolve(options.build, 'bench/bench_town');
if (!existsSync(program)) {
  console.log('town: skipped, as this build makes no pictures');
  process.exit();
}

const folder = resolve(options.out ?? join(options.build, 'bench/levels'));
mkdirSync(folder, { recursive: true });
const counts = [Number(options.pieces), Number(options.nearest)];
const levels = counts.map((count) => {
  const path = join(folder, `streets-${count}.json`);
  writeTown(path, resolve(options.build, 'starter/kits/starter'), count);
  return path;
});

const args = [...levels, options.rows, options.runs, folder];
const env = { ...process.env, LIBGL_ALWAYS_SOFTWARE: '1' };
const { town, nearest, whole, differing } = JSON.parse(
  execFileSync(program, args, { encoding: 'utf8', env }),
);
const show = (/** @type {number} */ number) => number.toLocaleString('en');
const sides = { 'The town': town, 'Its nearest pieces': nearest, 'The town in full detail': whole };
for (const [name, { visible, batches, triangles }] of Object.entries(sides)) {
  console.log(`${name}: ${show(visible)} draws in ${batches} calls, ${show(triangles)} triangles`);
}
console.log(`${(100 * differing).toFixed(3)}% of the pixels differ; the pictures are in ${folder}`);
assert.ok(differing <= MOST_DIFFERING, 'the town differs from its picture in full detail');

printRow({
  work: `A frame of a ${show(counts[0])}-piece town, from the street`,
  unit: 'ms',
  ours: town.milliseconds,
  peerName: `its ${show(counts[1])} nearest pieces`,
  peer: nearest.milliseconds,
  mostShare: 3,
});
