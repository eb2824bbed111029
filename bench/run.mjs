// Runs every benchmark that has a target, and prints the table of docs/performance.md.
//
//     ./dev bench [--runs N]
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { HEADING } from './table.mjs';

const NAMES = ['load', 'kit', 'hierarchy', 'rays', 'edit', 'picture', 'town'];

const { values: options } = parseArgs({
  options: { build: { type: 'string', default: 'build' }, runs: { type: 'string' } },
});
const flags = ['--build', options.build, ...(options.runs ? ['--runs', options.runs] : [])];
const table = resolve(options.build, 'bench/table.md');
mkdirSync(resolve(options.build, 'bench'), { recursive: true });
writeFileSync(table, `${HEADING}\n`);

const failed = NAMES.filter((name) => {
  console.log(`\n---- ${name}`);
  const script = fileURLToPath(new URL(`${name}/run.mjs`, import.meta.url));
  const env = { ...process.env, BENCH_TABLE: table };
  return spawnSync(process.execPath, [script, ...flags], { stdio: 'inherit', env }).status !== 0;
});

const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
console.log(`\n${cpus().length} cores of ${cpus()[0]?.model}, ${memory}; Node ${process.version}`);
console.log(`\n${readFileSync(table, 'utf8')}`);
if (failed.length > 0) {
  console.error(`These stopped, and their rows are missing: ${failed.join(', ')}`);
  process.exitCode = 1;
}
