// The picture benchmark: from the start of a process to a PNG of the pirate cove on disk, by
// `ensemble render` and by three.js in headless Chromium. Each round starts both with empty caches
// of shaders, and then both again with what that left.
//
//     ./dev bench picture [--runs 3] [--data FOLDER]
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { printRow } from '../table.mjs';
import { CHROMIUM, drawInChromium } from './peer.mjs';

const LEAST_SPEED_UP = 3;
const LEAST_OVERLAP = 0.9;

const near = (/** @type {string} */ path) => fileURLToPath(new URL(path, import.meta.url));
const { values: options } = parseArgs({
  options: {
    build: { type: 'string', default: 'build' },
    data: { type: 'string', default: near('../../../shared/data') },
    runs: { type: 'string', default: '3' },
  },
});
assert.match(options.runs, /^[1-9]\d*$/, '--runs takes a whole number above 0');
const folder = resolve(options.build, 'bench/picture');
const files = {
  level: resolve(options.data, 'ensembles/pirate-cove.json'),
  kit: resolve(options.data, 'kits/kenney-pirate'),
  ours: join(folder, 'ensemble.png'),
  theirs: join(folder, 'three.png'),
};
const missing = [files.level, files.kit, CHROMIUM].find((path) => !existsSync(path));
if (missing) {
  console.log(`skipped: there is no ${missing}`);
  process.exit();
}

const caches = join(folder, 'caches');

function drawWithEnsemble() {
  const args = ['render', files.level, '--library', `pirate=${files.kit}`, '-o', files.ours];
  const mesa = { LIBGL_ALWAYS_SOFTWARE: '1', MESA_SHADER_CACHE_DIR: join(caches, 'mesa') };
  const start = performance.now();
  execFileSync(resolve(options.build, 'ensemble'), args, { env: { ...process.env, ...mesa } });
  return performance.now() - start;
}

/** @type {{name: string, ours: number[], peer: number[]}[]} */
const starts = ['empty', 'filled'].map((name) => ({ name, ours: [], peer: [] }));
let leastOverlap = 1;
for (let round = 0; round < Number(options.runs); round++) {
  rmSync(caches, { recursive: true, force: true });
  mkdirSync(caches, { recursive: true });
  for (const { ours, peer } of starts) {
    ours.push(drawWithEnsemble());
    const { milliseconds, overlap } = await drawInChromium(files, join(caches, 'chromium'));
    assert.ok(overlap >= LEAST_OVERLAP, `the pictures in ${folder} overlap by only ${overlap}`);
    leastOverlap = Math.min(leastOverlap, overlap);
    peer.push(milliseconds);
  }
}

console.log(`The pictures in ${folder} overlap by ${(100 * leastOverlap).toFixed(1)}%`);
for (const { name, ours, peer } of starts) {
  printRow({
    work: `Cold start to a PNG of the pirate cove, with ${name} shader caches`,
    unit: 'ms',
    ours,
    peerName: 'three.js in Chromium',
    peer,
    leastSpeedUp: LEAST_SPEED_UP,
  });
}
