// The combat benchmark: as many craft as turrets, all fighting, in ever larger numbers.
//
//     ./dev bench combat [--turrets 6400]
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';

const { values: options } = parseArgs({
  options: { build: { type: 'string', default: 'build' }, turrets: { type: 'string', default: '6400' } },
});
const SECONDS = 4;
const folder = resolve(options.build, 'bench/combat');
mkdirSync(folder, { recursive: true });

/** The processor seconds of one run, as the shell counts them. @param {string[]} files */
function timeRun(files) {
  const command = [resolve(options.build, 'ensemble'), 'run', ...files, '--preset', 'combat'];
  const times = execFileSync('sh', ['-c', '"$@" >/dev/null && times', 'sh', ...command], {
    encoding: 'utf8',
  });
  const ofChildren = [...times.matchAll(/(\d+)m([\d.]+)s/g)].slice(2);
  return ofChildren.reduce((sum, [, minutes, seconds]) => sum + 60 * Number(minutes) + Number(seconds), 0);
}

console.log(`${cpus()[0]?.model}\n\nturrets, and craft   ms a tick   µs a turret`);
for (const share of [64, 16, 4, 1]) {
  const count = Math.ceil(Number(options.turrets) / share);
  const width = Math.ceil(Math.sqrt(count));
  const spots = Array.from({ length: count }, (_, i) => [60 * (i % width), 0, 60 * Math.floor(i / width)]);
  const pieces = spots.map((at, i) => ({
    id: `gun-${i}`,
    at,
    role: 'target',
    features: { turret: { smart: true }, destroyable: { hp: 1000 } },
  }));
  const values = { faction: 'friendly', hp: 1000, fireRate: 1 };
  const spawns = spots.map(([x, , z]) => ({ at: 0, do: 'spawn', center: [x + 25, 70, z - 20], values }));
  const steps = [...spawns, { at: 0, do: 'attack' }];
  const files = ['level.json', 'scenario.json'].map((name) => resolve(folder, name));
  writeFileSync(files[0], JSON.stringify({ name: 'front', pieces }));
  writeFileSync(files[1], JSON.stringify({ name: 'raid', seconds: SECONDS, steps }));
  const tick = timeRun(files) / (60 * SECONDS);
  const columns = [count, (1e3 * tick).toFixed(2), ((1e6 * tick) / count).toFixed(1)];
  console.log(columns.map((column, i) => String(column).padStart([18, 12, 14][i])).join(''));
}
