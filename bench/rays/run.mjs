// One mesh of rolling hills: building its hierarchy, casting single rays at it, and walking on it.
//
//     ./dev bench rays [--runs 5] [--rows 256] [--cell 1] [--rays 200000] [--walkers 200]
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { median } from '../runs.mjs';
import { printRow } from '../table.mjs';
import { heightAt, SPEED, TICKS, writeInput } from './terrain.mjs';

/** @typedef {'build' | 'aimed' | 'stray' | 'walks'} Work */
/** @typedef {{name: string, command: string[], runs: Record<Work, number>[]}} Side */

const { values: options } = parseArgs({
  options: {
    build: { type: 'string', default: 'build' },
    out: { type: 'string' },
    runs: { type: 'string', default: '5' },
    rows: { type: 'string', default: '256' },
    cell: { type: 'string', default: '1' },
    rays: { type: 'string', default: '200000' },
    walkers: { type: 'string', default: '200' },
  },
});
const [rows, cell, rays, walkers] = [options.rows, options.cell, options.rays, options.walkers].map(
  Number,
);
const walked = (SPEED * TICKS) / 60;
assert.ok(rows * cell > 2 * (walked + 1), 'the terrain is too small to walk on');
const folder = resolve(options.out ?? join(options.build, 'bench/rays'));

/**
 * Most peers work in floats, so a rare ray that grazes a hill goes on to the next.
 * @type {(name: string, ours: Float64Array, theirs: Float64Array) => void}
 */
function insistOnSameHits(name, ours, theirs) {
  const wrong = ours.filter((mine, i) => !(Math.abs(mine - theirs[i]) < 1e-3 + 1e-4 * mine));
  assert.ok(wrong.length <= rays / 10000, `${wrong.length} of the rays of ${name} differ`);
}

/**
 * Rapier's character slows on its way uphill, and ours does not.
 * @type {(name: string, ours: Float64Array, theirs: Float64Array) => void}
 */
function insistOnSameWalks(name, ours, theirs) {
  const gaps = Array.from({ length: walkers }, (_, i) => {
    const [a, b] = [ours, theirs].map((ends) => ends.subarray(3 * i, 3 * i + 3));
    const [mine, its] = [a, b].map(([x, y, z]) => y - heightAt(x, z));
    assert.ok(Math.abs(mine - its) < 0.1, `walk ${i} of ${name} ends at another height`);
    return Math.hypot(a[0] - b[0], a[2] - b[2]) / walked;
  });
  const agree = median(gaps) < 0.03 && gaps.every((gap) => gap < 0.2);
  assert.ok(agree, `the walks of ${name} end elsewhere`);
}

/** @type {(name: string, ...command: string[]) => Side} */
const sideOf = (name, ...command) => ({ name, command, runs: [] });
const script = fileURLToPath(new URL('peer.mjs', import.meta.url));
const us = sideOf('Ensemble', resolve(options.build, 'bench/bench_rays'));
const embree = sideOf('Embree', resolve(options.build, 'bench/bench_rays_embree'));
const three = sideOf('three-mesh-bvh', process.execPath, script, 'three-mesh-bvh');
const rapier = sideOf('Rapier', process.execPath, script, 'Rapier');
const hasEmbree = existsSync(embree.command[0]);
if (!hasEmbree) console.log('Embree was not found when this was built, so its rows are skipped.');

/** @type {(side: Side) => [string, Float64Array][]} */
function runForAnswers({ command: [program, ...args], runs }) {
  const times = JSON.parse(execFileSync(program, args, { cwd: folder, encoding: 'utf8' }));
  runs.push(times);
  return Object.keys(times)
    .filter((work) => work !== 'build')
    .map((work) => {
      const path = join(folder, `${work}.answers`);
      const answers = new Float64Array(new Uint8Array(readFileSync(path)).buffer);
      rmSync(path);
      assert.equal(answers.length, work === 'walks' ? 3 * walkers : rays);
      return [work, answers];
    });
}

mkdirSync(folder, { recursive: true });
await writeInput(folder, { rows, cell, rays, walkers });
for (let i = 0; i < Number(options.runs); i++) {
  const ours = Object.fromEntries(runForAnswers(us));
  for (const peer of hasEmbree ? [embree, three, rapier] : [three, rapier]) {
    for (const [work, theirs] of runForAnswers(peer)) {
      (work === 'walks' ? insistOnSameWalks : insistOnSameHits)(peer.name, ours[work], theirs);
    }
  }
}

const triangles = (4 * rows * rows).toLocaleString('en');
const labels = {
  build: { work: `Build a BVH over ${triangles} triangles`, unit: 'ms', scale: 1 },
  aimed: { work: 'One ray on it, toward a random spot', unit: 'µs', scale: 1000 / rays },
  stray: { work: 'One ray on it, in a random direction', unit: 'µs', scale: 1000 / rays },
  walks: { work: 'One step of a character on it', unit: 'µs', scale: 1000 / (walkers * TICKS) },
};

/** @type {(key: Work, peer: Side, leastSpeedUp?: number) => void} */
function compare(key, peer, leastSpeedUp) {
  if (peer.runs.length === 0) return;
  const { work, unit, scale } = labels[key];
  const [ours, theirs] = [us, peer].map(({ runs }) => runs.map((times) => times[key] * scale));
  printRow({ work, unit, ours, peerName: peer.name, peer: theirs, leastSpeedUp });
}

console.log(`${triangles} triangles on cells of ${cell} m; all sides agree`);
compare('build', embree, 1.5);
compare('build', three);
for (const kind of /** @type {const} */ (['aimed', 'stray'])) {
  compare(kind, embree, 0.8);
  compare(kind, three, 4);
  compare(kind, rapier);
}
compare('walks', rapier, 10);
