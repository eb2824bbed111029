// The nesting benchmark: many instances of a ten-piece child, beside the one flat file that
// `ensemble flatten` makes of them. Both are read, checked and built, and must agree.
//
//     ./dev bench nest [--runs 11] [--instances 10000]
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { insistOnAgreement, medianTime, printSide, run } from '../runs.mjs';

/** @import { Run } from '../runs.mjs' */

const { values: options } = parseArgs({
  options: {
    build: { type: 'string', default: 'build' },
    out: { type: 'string' },
    instances: { type: 'string', default: '10000' },
    runs: { type: 'string', default: '11' },
  },
});
const folder = resolve(options.out ?? join(options.build, 'bench/nest'));
const [nestedPath, flatPath] = [join(folder, 'nested.json'), join(folder, 'flat.json')];
const count = Number(options.instances);

const meshes = ['cottage', 'tree', 'pine', 'bush', 'rock', 'crate', 'barrel', 'lamp', 'pump', 'stall'];
const plot = {
  name: 'plot',
  libraries: [{ name: 'starter', url: resolve(options.build, 'starter/kits/starter') }],
  pieces: meshes.map((mesh, i) => ({ id: mesh, mesh, at: [i - 4.5, 0, i % 3], rot: [0, 35 * i, 0] })),
};
const plots = Array.from({ length: count }, (_, i) => ({
  id: `plot-${i}`,
  ensemble: 'plot',
  at: [20 * (i % 100), 0, 20 * Math.floor(i / 100)],
  rot: [0, 90 * (i % 4), 0],
}));
mkdirSync(folder, { recursive: true });
writeFileSync(join(folder, 'plot.json'), JSON.stringify(plot, null, 2));
writeFileSync(nestedPath, JSON.stringify({ name: 'town', pieces: plots }, null, 2));
execFileSync(resolve(options.build, 'ensemble'), ['flatten', nestedPath, '-o', flatPath]);

/** @type {{nested: Run[], flat: Run[]}} */
const runs = { nested: [], flat: [] };
const program = resolve(options.build, 'bench/bench_load');
for (let round = 0; round < Number(options.runs); round++) {
  const [nested, flat] = [run(program, nestedPath), run(program, flatPath)];
  insistOnAgreement(nested, flat, count * meshes.length);
  runs.nested.push(nested);
  runs.flat.push(flat);
}

console.log(`${count.toLocaleString('en')} instances of ${meshes.length} pieces; both sides agree`);
printSide('nested', runs.nested);
printSide('flat', runs.flat);
const ratio = medianTime(runs.nested) / medianTime(runs.flat);
console.log(`\nNested takes ${ratio.toFixed(2)}x the time; the target is at most 1x: ${ratio <= 1 ? 'met' : 'MISSED'}`);
