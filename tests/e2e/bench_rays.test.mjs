// The ray benchmark on a tiny terrain. This is about its answers, never its times.
import { chmodSync } from 'node:fs';
import { assert, built, check, source } from './support.mjs';

function bench(folder, build, status) {
  const sizes = ['--rows', '20', '--rays', '300', '--walkers', '5', '--runs', '1'];
  const args = [source('bench/rays/run.mjs'), '--build', build, '--out', 'hills', ...sizes];
  return folder.exec(process.execPath, args, status);
}

check('our rays and walks agree with those of the peers', async (folder) => {
  assert.match((await bench(folder, built(), 0)).stdout, /^1,600 triangles .* all sides agree$/m);
});

check('the ray benchmark stops if they do not', async (folder) => {
  const script = `#!/bin/sh\n'${built('bench/bench_rays')}' && cp stray.answers aimed.answers\n`;
  chmodSync(folder.path(folder.write('fake/bench/bench_rays', script)), 0o755);
  assert.match((await bench(folder, 'fake', 1)).stderr, /rays of three-mesh-bvh differ/);
});
