// Tries the limits of docs/limits.md with the optimised command, under caps on memory and CPU time.
// At a limit it must work, and one past it refuse and name it. Four times the input may take no
// more than eight times as long. Arguments pick the cases whose names hold them.
//
// A case's `make` writes files of a given size, and returns the command's arguments. Where that is a
// server, `visit` uses it, ends it, and gives the status and text that count.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { PROGRAM, assert, check } from '../../e2e/support.mjs';
import { MIB } from './files.mjs';
import { growth } from './growth.mjs';
import { limits } from './limits.mjs';
import { network } from './network.mjs';

const NOISE_SECONDS = 0.5;

function secondsOfChildren() {
  const fields = readFileSync('/proc/self/stat', 'utf8').split(') ')[1].split(' ');
  return (Number(fields[13]) + Number(fields[14])) / 100;
}

/** The start of what comes out of a stream, which may be hundreds of megabytes. */
async function startOf(stream) {
  let text = '';
  for await (const chunk of stream) if (text.length < 8000) text += chunk;
  return text;
}

async function run(folder, context, { make, visit, seconds = 5, mebibytes = 512 }, size) {
  const caps = [`--cpu=${seconds}`, `--as=${mebibytes * MIB}`, '--core=0'];
  const args = await make(folder, size, context);
  const before = secondsOfChildren();
  const options = { cwd: folder.root, env: folder.env };
  const child = spawn('prlimit', [...caps, PROGRAM, ...args], options);
  context.after(() => child.kill('SIGKILL'));
  const [[status, signal], stderr, answer] = await Promise.all([
    once(child, 'close'),
    startOf(child.stderr),
    visit ? visit(child, folder, size) : startOf(child.stdout).then((text) => ({ text })),
  ]);
  const said = stderr + answer.text;
  assert.equal(signal, null, `${size} was stopped by ${signal}, with a cap of ${seconds} s`);
  assert.doesNotMatch(said, /out-of-memory/, `${size} took more than ${mebibytes} MiB`);
  return { status: answer.status ?? status, said, seconds: secondsOfChildren() - before };
}

const picked = (name) =>
  process.argv.length < 3 || process.argv.slice(2).some((word) => name.includes(word));

for (const [name, one] of Object.entries({ ...limits, ...network, ...growth })) {
  if (!picked(name)) continue;
  check(name, async (folder, context) => {
    if (one.past) {
      const caps = { ...one, seconds: one.refusalSeconds ?? 2 };
      const { status, said, seconds } = await run(folder, context, caps, one.size + 1);
      context.diagnostic(`refused in ${seconds.toFixed(2)} s`);
      assert.ok(status > 0, 'it was not refused');
      for (const pattern of one.past) assert.match(said, pattern);
    }
    const sizes = one.size < 300 ? [one.size] : [Math.floor(one.size / 4), one.size];
    const times = [];
    for (const size of sizes) {
      const { status, said, seconds } = await run(folder, context, one, size);
      assert.equal(status, one.status ?? 0, said);
      times.push(seconds);
    }
    context.diagnostic(
      `${sizes.join(' and ')} in ${times.map((t) => t.toFixed(2)).join(' and ')} s`,
    );
    assert.ok(
      times.at(-1) <= 8 * times[0] + (one.noiseSeconds ?? NOISE_SECONDS),
      `it grows too fast: ${times}`,
    );
  });
}
