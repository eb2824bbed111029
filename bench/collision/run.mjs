// The collision benchmark: the same work in a small town and in a large one.
//
//     ./dev bench collision [--pieces 100000] [--model FILE]
import { execFileSync } from 'node:child_process';
import { cpus } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';

const { values: options } = parseArgs({
  options: {
    build: { type: 'string', default: 'build' },
    model: { type: 'string' },
    pieces: { type: 'string', default: '100000' },
  },
});
const program = resolve(options.build, 'bench/bench_collision');
const model = options.model ?? resolve(options.build, 'starter/kits/starter/cottage.glb');

console.log(cpus()[0]?.model);
for (const pieces of ['1000', options.pieces]) {
  console.log(`\n${execFileSync(program, [model, pieces], { encoding: 'utf8' }).trimEnd()}`);
}
