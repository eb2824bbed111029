// docs/engines.md and its example, less the one file that needs raylib.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, readdirSync, symlinkSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { assert, built, check, source } from './support.mjs';

const example = (name) => readFileSync(source('examples/raylib', name), 'utf8');

check("the guide's snippets are the example's, and its header is today's", async (folder) => {
  const files = readdirSync(source('examples/raylib')).map(example);
  const guide = readFileSync(source('docs/engines.md'), 'utf8');
  const snippets = [...guide.matchAll(/^```(?:c|json)\n(.*?)^```$/gms)].map((match) => match[1]);
  assert.equal(snippets.length, 6);
  for (const part of snippets.flatMap((snippet) => snippet.split(/(?<=^\}\n)\n/m))) {
    assert.ok(files.some((text) => text.includes(part)), `no file of the example has:\n${part}`);
  }
  folder.write('ensemble.project.json', example('ensemble.project.json'));
  assert.equal((await folder.run(['schema', '--c'])).stdout, example('settings.h'));
});

check('the game follows good saves, and outlasts broken ones', async (folder, context) => {
  symlinkSync(built('starter/kits'), folder.path('kits'));
  folder.write('ensemble.project.json', example('ensemble.project.json'));
  const level = example('level.json');
  await folder.run(['check', '--strict', folder.write('level.json', level)]);

  const game = spawn(built('examples/beacons'), [], { cwd: folder.root, env: folder.env });
  context.after(() => game.kill());
  const closed = once(game, 'close');
  let problems = '';
  game.stderr.on('data', (text) => (problems += text));
  const frames = createInterface({ input: game.stdout })[Symbol.asyncIterator]();
  const nextFrame = async () => {
    game.stdin.write('\n');
    return (await frames.next()).value?.split('; ').slice(0, -1).sort();
  };

  const scenery = ['land at 0 -3 0', 'pine at -6 0 5', 'pine at 7 0 2'];
  for (const state of ['dark', 'lit']) {
    const beacon = `${state} beacon at 0 19 0, radius 1, color 1.00 0.60 0.00`;
    assert.deepEqual(await nextFrame(), [...scenery, 'lighthouse at 0 0 0', beacon].sort());
  }

  const edited = level
    .replace('"lighthouse"', '"tower", "at": [2, 0, 3]')
    .replace('"radius": 1, "signal": "blinking"', '"color": "#00f"');
  const beacon = 'lit beacon at 2 19 3, radius 0.5, color 0.00 0.00 1.00';
  const second = [...scenery, 'tower at 2 0 3', beacon].sort();
  folder.write('level.json', edited);
  assert.deepEqual(await nextFrame(), [...second, 'reloaded'].sort());

  for (const broken of [level.slice(0, 150), level.replace('blinking', 'winking')]) {
    folder.write('level.json', broken);
    assert.deepEqual(await nextFrame(), second);
  }
  folder.write('level.json', edited.replace('[7, 0, 2]', '[70, 0, 2]'));
  assert.ok((await nextFrame()).includes('pine at 70 0 2'));

  game.stdin.end();
  assert.deepEqual(await closed, [0, null], problems);
  assert.match(problems, /^level\.json:\d+:.*\nlevel\.json:12:.*\[bad-feature-value\]\n$/);
});
