// The kit benchmark on two small models. This is about its answers, never its times.
import { chmodSync, copyFileSync, mkdirSync } from 'node:fs';
import { assert, built, check, source } from './support.mjs';

function bench(folder, build, status) {
  mkdirSync(folder.path('kit'));
  for (const name of ['barrel.glb', 'crate.glb']) {
    copyFileSync(built(`starter/kits/starter/${name}`), folder.path(`kit/${name}`));
  }
  const flags = ['--build', build, '--kit', 'kit', '--runs', '1'];
  return folder.exec(process.execPath, [source('bench/kit/run.mjs'), ...flags], status);
}

check('our triangles and bounds agree with those of the peers', async (folder) => {
  const { stdout } = await bench(folder, built(), 0);
  assert.match(stdout, /^\| Load a kit of 2 models \|.*glTF-Transform/m);
});

check('the benchmark stops if they do not', async (folder) => {
  const script = `#!/bin/sh\n'${built('bench/bench_kit')}' "$2" "$1"\n`;
  chmodSync(folder.path(folder.write('fake/bench/bench_kit', script)), 0o755);
  assert.match((await bench(folder, 'fake', 1)).stderr, /bounds of kit.barrel.glb differ/);
});
