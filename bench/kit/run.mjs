// The kit benchmark. Ensemble, glTF-Transform and Assimp each read every model of a kit, and must
// agree on the triangles and the bounds of each. A run is the median of 15 rounds in one process.
//
//     ./dev bench kit [--runs 5] [--kit FOLDER]
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { printRow } from '../table.mjs';

/** @typedef {{models: number[][], milliseconds: number}} KitRun */

const LEAST_SPEED_UP = 3;

const near = (/** @type {string} */ path) => fileURLToPath(new URL(path, import.meta.url));
const { values: options } = parseArgs({
  options: {
    build: { type: 'string', default: 'build' },
    kit: { type: 'string', default: near('../../../shared/data/kits/kenney-pirate') },
    runs: { type: 'string', default: '5' },
  },
});
const runCount = Number(options.runs);
assert.ok(Number.isInteger(runCount) && runCount > 0, '--runs takes a whole number above 0');
if (!existsSync(options.kit)) {
  console.log(`skipped: there is no kit at ${options.kit}; name one with --kit`);
  process.exit();
}
const paths = readdirSync(options.kit)
  .filter((name) => /\.(glb|gltf)$/i.test(name))
  .map((name) => join(options.kit, name));

/** @type {(program: string, ...args: string[]) => KitRun} */
const run = (program, ...args) =>
  JSON.parse(execFileSync(program, [...args, ...paths], { encoding: 'utf8' }));

/** @type {(ours: KitRun, theirs: KitRun, name: string) => void} */
function insistOnAgreement(ours, theirs, name) {
  for (const [i, path] of paths.entries()) {
    // Assimp works in floats.
    const agree = ours.models[i].every((value, j) => Math.abs(value - theirs.models[i][j]) < 1e-4);
    assert.ok(agree, `the triangles or bounds of ${path} differ from ${name}'s`);
  }
}

const assimp = resolve(options.build, 'bench/bench_kit_assimp');
const peers = [
  { name: 'glTF-Transform', run: () => run(process.execPath, near('peer.mjs')) },
  ...(existsSync(assimp) ? [{ name: 'Assimp', run: () => run(assimp) }] : []),
].map((peer) => ({ ...peer, times: /** @type {number[]} */ ([]) }));

// The sides take turns, so that a slow spell of the machine falls on all alike.
const ours = [];
for (let round = 0; round < runCount; round++) {
  const ourRun = run(resolve(options.build, 'bench/bench_kit'));
  ours.push(ourRun.milliseconds);
  for (const peer of peers) {
    const theirRun = peer.run();
    insistOnAgreement(ourRun, theirRun, peer.name);
    peer.times.push(theirRun.milliseconds);
  }
}
if (!existsSync(assimp)) console.log('skipped: Assimp, whose library was not found');
for (const { name, times } of peers) {
  const work = `Load a kit of ${paths.length} models`;
  printRow({ work, unit: 'ms', ours, peerName: name, peer: times, leastSpeedUp: LEAST_SPEED_UP });
}
