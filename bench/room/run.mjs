// The room benchmark: the relay beside a minimal Node broadcaster, under the same players.
//
//     ./dev bench room [--runs 3] [--rooms 16] [--players 16] [--seconds 10]
import assert from 'node:assert/strict';
import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { cpus } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs, promisify } from 'node:util';
import { median } from '../runs.mjs';

const MOST_SHARE = 0.5;

/**
 * @typedef {object} Run
 * @property {number} wanted deliveries: each update, to each other player of its room
 * @property {number} delivered in order, and once
 * @property {number} outOfTurn
 * @property {number} cpuSeconds of the server, in user and system mode
 * @property {number} medianDelay in milliseconds
 * @property {number} p99Delay
 */

const { values: options } = parseArgs({
  options: {
    build: { type: 'string', default: 'build' },
    out: { type: 'string' },
    rooms: { type: 'string', default: '16' },
    players: { type: 'string', default: '16' },
    seconds: { type: 'string', default: '10' },
    runs: { type: 'string', default: '3' },
  },
});
const runCount = Number(options.runs);
assert.ok(Number.isInteger(runCount) && runCount > 0, '--runs takes a whole number above 0');
const folder = resolve(options.out ?? join(options.build, 'bench/rooms'));
const [ensemble, players] = ['ensemble', 'bench/bench_room'].map((name) =>
  resolve(options.build, name),
);
const [world, store] = ['world.json', 'store'].map((name) => join(folder, name));

/** @type {(command: string[], hello: string[]) => Promise<Run>} */
async function run([program, ...args], hello) {
  const env = { ...process.env, ENSEMBLE_TOKEN: undefined };
  const server = spawn(program, args, { env, stdio: ['ignore', 'pipe', 'inherit'] });
  const exited = once(server, 'exit');
  try {
    const [line] = await Promise.race([once(server.stdout, 'data'), exited]);
    const port = /listening on \S+:(\d+)/.exec(String(line))?.[1];
    assert.ok(port, 'the server did not start');
    const sizes = [options.rooms, options.players, options.seconds];
    const words = [port, `${server.pid}`, ...sizes, ...hello];
    const { stdout } = await promisify(execFile)(players, words);
    /** @type {Run} */
    const result = JSON.parse(stdout);
    assert.ok(
      result.delivered === result.wanted && result.outOfTurn === 0,
      `updates were lost, repeated or out of order: ${stdout}`,
    );
    return result;
  } finally {
    server.kill();
    await exited;
  }
}

/** @type {(values: number[], unit: string) => string} */
function spread(values, unit) {
  const [middle, least, most] = [median(values), Math.min(...values), Math.max(...values)].map(
    (value) => value.toFixed(1),
  );
  return `${middle}${unit} (${least} to ${most}) `.padEnd(26);
}

/** @type {(name: string, runs: Run[]) => void} */
function printSide(name, runs) {
  const cpu = runs.map((one) => (100 * one.cpuSeconds) / Number(options.seconds));
  const [middle, slow] = [runs.map((one) => one.medianDelay), runs.map((one) => one.p99Delay)];
  const cells = spread(cpu, '%') + spread(middle, ' ms') + spread(slow, ' ms');
  console.log(`  ${name.padEnd(10)}${cells}`.trimEnd());
}

/** @type {(...args: string[]) => string} */
const fingerprintOf = (...args) =>
  JSON.parse(execFileSync(ensemble, ['world', ...args], { encoding: 'utf8' })).fingerprint;

mkdirSync(folder, { recursive: true });
const floor = { entityId: 'floor', mesh: 'box', position: [0, -0.5, 0], scale: [50, 1, 50] };
const objects = [{ ...floor, material: { color: [0.5, 0.5, 0.5] }, collider: true }];
const places = [{ id: 'hall', spawn: [0, 1, 0], objects }];
writeFileSync(world, JSON.stringify({ format: 2, id: 'hall', revision: 0, start: 'hall', places }));
const hello = JSON.stringify({
  type: 'hello',
  protocol: 1,
  fingerprint: fingerprintOf('compile', world),
  catalog: fingerprintOf('catalog'),
});

const { version } = createRequire(import.meta.url)('ws/package.json');
console.log(`${cpus()[0]?.model}; Node ${process.version}; ws ${version}`);
/** @type {Run[][]} */
const [ours, peer] = [[], []];
// The sides take turns, so that a slow spell of the machine falls on both alike.
for (let round = 0; round < runCount; round++) {
  rmSync(store, { recursive: true, force: true });
  ours.push(await run([ensemble, 'relay', world, '--store', store, '--port', '0'], [hello]));
  peer.push(await run([process.execPath, fileURLToPath(new URL('peer.mjs', import.meta.url))], []));
}

const cpuOf = (/** @type {Run[]} */ runs) => median(runs.map((one) => one.cpuSeconds));
const share = cpuOf(ours) / cpuOf(peer);
console.log(`${options.rooms} rooms of ${options.players} players at 20 updates a second; \
medians of ${runCount} runs of ${options.seconds} s`);
console.log(`Each run delivered all ${ours[0].wanted.toLocaleString('en')} updates, in order\n`);
console.log(`${' '.repeat(12)}${'Of one core'.padEnd(26)}${'Median delay'.padEnd(26)}\
99th percentile`);
printSide('Ensemble', ours);
printSide('Node ws', peer);
console.log(`CPU beside Node ws: ${share.toFixed(2)}x; the target is at most ${MOST_SHARE}x: \
${share <= MOST_SHARE ? 'met' : 'MISSED'}`);
