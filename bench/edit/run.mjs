// The edit benchmark: pieces of the load benchmark's town are moved and moved back.
//
//     ./dev bench edit [--pieces 100000]
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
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
execFileSync(resolve(options.build, 'bench/bench_edit'), [path], { stdio: 'inherit' });
