// Tries the limits of docs/limits.md with the optimised command, under caps on memory and CPU time.
// At a limit it must work, and one past it refuse and name it. Four times the input may take no
// more than eight times as long. Arguments pick the cases whose names hold them.
//
// A case's `make` writes files of a given size, and returns the command's arguments.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { PROGRAM, assert, check } from '../../e2e/support.mjs';
import { MIB } from './files.mjs';
import { growth } from './growth.mjs';
import { limits } from './limits.mjs';

const NOISE_SECONDS = 0.5;

function secondsOfChildren() {
  const fields = readFileSync('/proc/self/stat', 'utf8').split(') ')[1].split(' ');
  return (Number(fields[13]) + Number(fields[14])) / 100;
}

function run(folder, { make, seconds = 5, mebibytes = 512 }, size) {
  const caps = [`--cpu=${seconds}`, `--as=${mebibytes * MIB}`, '--core=0'];
  const args = make(folder, size);
  const before = secondsOfChildren();
  const { status, signal, stdout, stderr } = spawnSync('prlimit', [...caps, PROGRAM, ...args], {
    cwd: folder.root,
    env: folder.env,
    maxBuffer: 1024 * MIB,
  });
  const said = `${stderr.subarray(0, 8000)}${stdout.subarray(0, 8000)}`;
  assert.equal(signal, null, `${size} was stopped by ${signal}, with a cap of ${seconds} s`);
  assert.doesNotMatch(said, /out-of-memory/, `${size} took more than ${mebibytes} MiB`);
  return { status, said, seconds: secondsOfChildren() - before };
}

const picked = (name) =>
  process.argv.length < 3 || process.argv.slice(2).some((word) => name.includes(word));

for (const [name, one] of Object.entries({ ...limits, ...growth })) {
  if (!picked(name)) continue;
  check(name, (folder, context) => {
    if (one.past) {
      const caps = { ...one, seconds: one.refusalSeconds ?? 2 };
      const { status, said, seconds } = run(folder, caps, one.size + 1);
      context.diagnostic(`refused in ${seconds.toFixed(2)} s`);
      assert.ok(status > 0, 'it was not refused');
      for (const pattern of one.past) assert.match(said, pattern);
    }
    const sizes = one.size < 1000 ? [one.size] : [Math.floor(one.size / 4), one.size];
    const times = sizes.map((size) => {
      const { status, said, seconds } = run(folder, one, size);
      assert.equal(status, one.status ?? 0, said);
      return seconds;
    });
    context.diagnostic(
      `${sizes.join(' and ')} in ${times.map((t) => t.toFixed(2)).join(' and ')} s`,
    );
    assert.ok(
      times.at(-1) <= 8 * times[0] + (one.noiseSeconds ?? NOISE_SECONDS),
      `it grows too fast: ${times}`,
    );
  });
}
