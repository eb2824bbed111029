import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { assert, built, check, source } from './support.mjs';

const KIT = built('starter/kits/starter');
const level = (...pieces) => ({ name: 'yard', libraries: [{ name: 'kit', url: KIT }], pieces });

check('placements prints each model file and where it stands', async (folder) => {
  // The core never opens a model, so any bytes will do.
  folder.write('kit/crate.glb', 'not read');
  folder.write('level.json', {
    name: 'yard',
    scale: 2,
    libraries: [{ name: 'kit', url: 'kit' }],
    pieces: [
      { id: 'low', mesh: 'crate', at: [1, 0, 3] },
      { id: 'high', mesh: 'crate', at: [0, 0.5, 0], parent: 'low' },
    ],
  });
  const { stdout } = await folder.exec(built('examples/placements'), ['level.json']);
  assert.equal(stdout, 'crate: kit/crate.glb\n  low at 2 0 6\n  high at 2 1 6\n');

  const { stderr } = await folder.exec(built('examples/placements'), ['absent.json'], 1);
  assert.match(stderr, /absent\.json.*cannot-read/);
});

check('the garden is watered the same in any order of its pieces', async (folder) => {
  // In a minute the rotor gives 30 litres to roses and tomatoes, the mister 24 to tomatoes and
  // pumpkins.
  const expected = [
    'pumpkins: 12 of 25 litres, too dry',
    'roses: 15 of 10 litres',
    'thyme: 0 of 2 litres, too dry',
    'tomatoes: 27 of 25 litres',
  ];
  const path = source('examples/garden/level.json');
  const garden = JSON.parse(readFileSync(path, 'utf8'));
  const reversed = folder.write('reversed.json', { ...garden, pieces: garden.pieces.reverse() });
  for (const file of [path, reversed]) {
    const { stdout, stderr } = await folder.exec(built('examples/garden'), [file]);
    assert.deepEqual(stdout.trimEnd().split('\n').sort(), expected);
    assert.equal(stderr, '');
  }
});

check("the garden's own schema and warning reach its user", async (folder) => {
  const sprinklers = [{ reach: 0 }, {}].map((sprinkler, i) => ({
    id: `rotor-${i}`,
    features: { sprinkler },
  }));
  folder.write('level.json', { name: 'lawn', pieces: sprinklers });
  const { stderr } = await folder.exec(built('examples/garden'), ['level.json'], 1);
  assert.match(stderr, /error: .*\[bad-feature-value\]/);
  assert.match(stderr, /warning: .*reaches no bed \[idle-sprinkler\]/);
});

// ---- The SDL viewer, on a screen of its own ----

const SCREEN = { width: 960, height: 600 };
const SKY = 0x99ccff;

/** Starts a program that is ended with the test, and gathers what it prints. */
function start(context, program, args, options) {
  const child = spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
  const running = { child, stdout: '', stderr: '', closed: once(child, 'close') };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].on('data', (bytes) => (running[stream] += bytes));
  }
  context.after(() => child.kill() && running.closed);
  return running;
}

async function until(running, what, condition) {
  for (let tries = 0; !condition(); tries++) {
    const alive = running.child.exitCode === null && running.child.signalCode === null;
    assert.ok(alive && tries < 600, `never saw ${what}\n${running.stdout}${running.stderr}`);
    await sleep(100);
  }
}

/** How many pixels in each half of Xvfb's screen are not sky. Its file ends with the pixels. */
function covered(folder) {
  const pixels = folder.bytes('Xvfb_screen0').subarray(-4 * SCREEN.width * SCREEN.height);
  const halves = { left: 0, right: 0 };
  for (let i = 0; i < pixels.length / 4; i++) {
    if (pixels.readUIntLE(4 * i, 3) === SKY) continue;
    halves[i % SCREEN.width < SCREEN.width / 2 ? 'left' : 'right']++;
  }
  return halves;
}

check('sdl_viewer draws a level, follows its edits and outlives a bad one', async (folder, context) => {
  const size = `${SCREEN.width}x${SCREEN.height}x24`;
  const flags = ['-displayfd', '1', '-screen', '0', size, '-fbdir', folder.root];
  const screen = start(context, 'Xvfb', [...flags, '-nolisten', 'tcp', '-nocursor']);
  await until(screen, 'a display', () => screen.stdout.endsWith('\n'));

  const crateAt = (x) => level({ id: 'crate', mesh: 'crate', at: [x, 0, 0] });
  folder.write('level.json', crateAt(-4));
  const env = {
    ...folder.env,
    DISPLAY: `:${screen.stdout.trim()}`,
    SDL_VIDEODRIVER: 'x11',
    // SDL unloads Mesa and D-Bus with their memory still allocated.
    ASAN_OPTIONS: `${folder.env.ASAN_OPTIONS ?? ''}:detect_leaks=0`,
  };
  const viewer = start(context, built('examples/sdl_viewer'), ['level.json'], {
    cwd: folder.root,
    env,
  });
  const showsOnly = (side, other) => () => {
    const halves = covered(folder);
    return halves[side] > 1000 && halves[other] === 0;
  };
  await until(viewer, 'the crate on the left', showsOnly('left', 'right'));

  folder.write('level.json', crateAt(4));
  await until(viewer, 'the crate on the right', showsOnly('right', 'left'));
  await until(viewer, 'the reload', () => viewer.stdout.includes('0 removed, 1 moved'));

  folder.write('level.json', '{ "name": "half typed');
  await until(viewer, 'the problem', () => /level\.json:1:\d+: .*\[syntax\]/.test(viewer.stderr));
  await sleep(300);
  assert.ok(showsOnly('right', 'left')(), 'the last good level should stay');

  folder.write('level.json', crateAt(-4));
  await until(viewer, 'the crate on the left again', showsOnly('left', 'right'));

  // SDL turns this signal into a request to quit.
  viewer.child.kill('SIGTERM');
  assert.deepEqual(await viewer.closed, [0, null], viewer.stderr);
});
