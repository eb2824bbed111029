// The edit benchmark: the load benchmark's town is worked on in the editor, and then in the core.
//
//     ./dev bench edit [--pieces 100000]
import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { writeLevel } from '../load/level.mjs';

const { values: options } = parseArgs({
  options: {
    build: { type: 'string', default: 'build' },
    pieces: { type: 'string', default: '100000' },
  },
});
const folder = resolve(options.build, 'bench/edit-level');
const path = join(folder, 'town.json');
mkdirSync(folder, { recursive: true });
writeLevel(path, resolve(options.build, 'starter/kits/starter'), Number(options.pieces));
console.log('The editor, from input events to triangles and envelopes');
const state = join(folder, 'state');
rmSync(state, { recursive: true, force: true });
execFileSync(resolve(options.build, 'bench/bench_editor'), [path, state], { stdio: 'inherit' });
console.log('\nThe core alone, into arrays');
execFileSync(resolve(options.build, 'bench/bench_edit'), [path], { stdio: 'inherit' });
