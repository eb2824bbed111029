// `ensemble play --join`: real windows in a room of a real relay.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { PROGRAM, assert, built, check } from './support.mjs';
import { openWindow } from './window.mjs';

const stroller = built('examples/stroller');
const SMALL = { width: 480, height: 300 };

function box(entityId, position, scale, more) {
  return { entityId, mesh: 'box', position, scale, ...more };
}

function writeWorld(folder) {
  const key = { hideWithItem: 'key', interaction: { action: 'take-item', item: 'key' } };
  const objects = [
    box('floor', [0, -0.5, 0], [400, 1, 400], { collider: true }),
    box('key', [0.6, 1, -0.8], [0.2, 0.2, 0.2], key),
  ];
  const places = [{ id: 'hall', spawn: [0, 0, 0], objects }];
  return folder.write('world.json', { format: 2, id: 'hall', revision: 0, start: 'hall', places });
}

/** A program that is killed when the test ends, and a way to wait for what it prints. */
function start(folder, context, program, args) {
  const child = spawn(program, args, { cwd: folder.root, env: folder.env });
  const ended = once(child, 'close');
  context.after(() => child.kill('SIGKILL'));
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  return async (pattern) => {
    while (!pattern.test(output)) {
      const [news] = await Promise.race([once(child.stdout, 'data'), ended]);
      assert(Buffer.isBuffer(news) || pattern.test(output), output);
    }
    return pattern.exec(output);
  };
}

async function startRelay(folder, context, world, ...flags) {
  const args = ['relay', world, '--store', 'rooms', '--port', '0', '--handoff', '120'];
  const [, address] = await start(folder, context, PROGRAM, [...args, ...flags])(/on (\S+)\n/);
  return `ws://${address}/rooms/team`;
}

/** Resolves once one of two windowless players has seen the other join. */
function meet(folder, context, world, url) {
  const stroll = (name) => start(folder, context, stroller, [world, url, name]);
  return Promise.any([stroll('Ana')(/^Ben joined\n/), stroll('Ben')(/^Ana joined\n/)]);
}

const shows = (window, label, text) =>
  window.until(`${label}: ${text}`, () => window.all(label).some(({ value }) => value === text));

check('two windows see each other by name, share an item, and hand off', async (folder, context) => {
  const url = await startRelay(folder, context, writeWorld(folder), '--token', 'sesame');
  const join = (name, flags, env) => {
    const args = ['play', 'world.json', '--join', url, '--name', name, ...flags];
    return openWindow(folder, context, PROGRAM, args, { ...SMALL, env });
  };
  const ana = await join('Ana', ['--token', 'sesame']);
  await shows(ana, 'Company', 'team · 1 player · host');
  await ana.until('a prompt', () => ana.state().app.walk.prompt === 'Take key');

  // Ben takes the key, and walks off ahead of Ana.
  const ben = await join('<b>Bén', [], { ENSEMBLE_TOKEN: 'sesame' });
  await shows(ben, 'Company', 'team · 2 players');
  await ben.key('e');
  await shows(ben, 'Item', 'key');
  await ana.until('the key to go', () => ana.state().app.walk.prompt === '');
  assert.deepEqual(ana.state().app.walk.items, []);
  await ben.run('xdotool', ['keydown', 'w']);
  await ben.until('a walk', () => ben.state().app.walk.position[2] < -2);
  await ben.run('xdotool', ['keyup', 'w']);
  await shows(ana, 'Name', '<b>Bén');

  assert.equal(await ana.kill(), 'SIGKILL');
  await shows(ben, 'Company', 'team · 1 player · host');
  assert.deepEqual(ben.state().app.walk.items, ['key']);
  assert.equal(await ben.kill('SIGTERM'), 0);
  assert.equal(ben.stderr, '');
});

check('the example joins a room, or says why it cannot', async (folder, context) => {
  const url = await startRelay(folder, context, writeWorld(folder));
  await meet(folder, context, 'world.json', url);

  folder.write('other.json', folder.text('world.json').replace('400', '401'));
  const refusal = async (...args) => (await folder.exec(stroller, [...args, 'Cy'], 1)).stderr;
  assert.match(await refusal('other.json', url), /world/);
  assert.match(await refusal('world.json', `${url}.`), /HTTP 404/);
});

check('a level is served with the levels that its portals lead to', async (folder, context) => {
  const pieces = [{ id: 'arch', features: { portal: { place: 'cellar' } } }];
  folder.write('yard.json', { name: 'yard', pieces });
  folder.write('cellar.json', { name: 'cellar', pieces: [] });
  await folder.run(['pack', 'yard.json', 'cellar.json', '-o', 'both.json']);
  await meet(folder, context, 'both.json', await startRelay(folder, context, 'yard.json'));
});

check('a wrong call is refused before a window opens', async (folder) => {
  const url = 'ws://127.0.0.1:7420/rooms/team';
  const calls = [
    [['--name', 'Ana'], /--name needs --join/],
    [['--join', 'http://127.0.0.1:7420/rooms/team'], /ws:\/\/ or wss:\/\//],
    [['--join', 'ws://127.0.0.1:7420'], /\/rooms\/NAME/],
    [['--join', url, '--name', 'a\nb'], /control characters/],
    [['--join', url, '--record', 'walk.json'], /playing alone/],
  ];
  for (const [flags, fault] of calls) {
    assert.match((await folder.run(['play', writeWorld(folder), ...flags], 2)).stderr, fault);
  }
});
