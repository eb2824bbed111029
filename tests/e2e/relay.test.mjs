// Playing through a relay, and all that tries to spoil that.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, readdirSync } from 'node:fs';
import { connect } from 'node:net';
import { WORLD, fingerprintOf, pose, startRelay, tags, until } from './relay.mjs';
import { assert, built, check } from './support.mjs';

check('players see each other, and a late joiner gets it all', async (folder, context) => {
  const relay = await startRelay(folder, context);
  assert.match(relay.at, /^127\.0\.0\.1:/);
  const ana = await relay.join({ name: 'Ana' });
  const ben = await relay.join({ name: 'Bén "🙂"' });
  const elsewhere = await relay.join({}, 'two');
  const digest = createHash('sha256').update(ben.welcome.secret).digest('hex');
  assert.equal(ben.id, `p-${digest.slice(0, 24)}`);
  const owner = ({ id }) => ({ InputOwner: { playerId: id } });
  assert.deepEqual(await ana.next('joined'), {
    type: 'joined',
    playerId: ben.id,
    name: 'Bén "🙂"',
    changes: { [ben.id]: owner(ben) },
  });

  ben.move(0.1 + 0.2);
  ben.send({ type: 'request', id: 1, entity: 'door' });
  assert.deepEqual((await ana.next('changes')).changes, { [ben.id]: pose(0.1 + 0.2) });
  const request = await ana.next('request');
  assert.deepEqual([request.from, request.entity], [ben.id, 'door']);
  const changes = { door: tags('open'), lamp: { RenderMesh: null } };
  assert.equal(await ana.write(changes, { settles: request.ticket }), 'ack');
  assert.deepEqual(await ben.next('changes', 'done'), { type: 'changes', from: ana.id, changes });
  assert.deepEqual(await ben.next('done'), { type: 'done', id: 1 });

  const cy = await relay.join({ name: 'Cy' });
  assert.deepEqual(cy.welcome, {
    type: 'welcome',
    playerId: cy.id,
    secret: cy.welcome.secret,
    host: ana.id,
    epoch: '1',
    heartbeatMs: 2500,
    lastRequest: 0,
    players: [
      { playerId: ana.id, name: 'Ana' },
      { playerId: ben.id, name: 'Bén "🙂"' },
      { playerId: cy.id, name: 'Cy' },
    ],
    state: {
      ...changes,
      [ana.id]: owner(ana),
      [ben.id]: { ...owner(ben), ...pose(0.1 + 0.2) },
      [cy.id]: owner(cy),
    },
  });

  await relay.stop();
  for (const client of [ana, ben, cy, elsewhere]) assert.equal(await client.lastWord(), 'stopping');
  assert.deepEqual([elsewhere.welcome.host, elsewhere.heard, cy.heard], [elsewhere.id, [], []]);
  assert.deepEqual([relay.stdout, relay.stderr], [`listening on ${relay.at}\n`, '']);
});

check('a host that dies or goes silent is followed, with nothing lost', async (folder, context) => {
  const relay = await startRelay(folder, context, ['--handoff', '4']);
  const [ana, ben, cy] = [await relay.join(), await relay.join(), await relay.join()];
  const beating = new Set([ana, ben, cy]);
  const heart = setInterval(() => beating.forEach((one) => one.send({ type: 'ping' })), 100);
  context.after(() => clearInterval(heart));
  assert.equal(await ana.write({ door: tags('open') }), 'ack');
  cy.send({ type: 'request', id: 1, entity: 'lamp' });
  const request = await ana.next('request');

  beating.delete(ana);
  ana.socket.terminate();
  assert.equal((await cy.next('left')).playerId, ana.id);
  assert.deepEqual(await cy.next('host'), { type: 'host', playerId: ben.id, epoch: '2' });
  ben.epoch = (await ben.next('host')).epoch;
  assert.deepEqual(await ben.next('request'), request);
  assert.equal(await ben.write({ floor: tags('wet') }, { settles: request.ticket }), 'ack');
  await cy.next('done');

  beating.delete(ben);
  cy.epoch = (await cy.next('host')).epoch;
  assert.deepEqual(await ben.next('host'), { type: 'host', playerId: cy.id, epoch: '3' });
  assert.equal(await ben.write({ lamp: tags('late') }), 'stale-epoch');
  assert.equal(await ben.write({ lamp: tags('late') }, { epoch: '3' }), 'not-allowed');
  assert.equal(await cy.write({ lamp: tags('lit') }), 'ack');

  const back = await relay.join({ secret: ana.welcome.secret });
  const { door, floor, lamp } = back.welcome.state;
  assert.deepEqual([door, floor, lamp], [tags('open'), tags('wet'), tags('lit')]);
  assert.deepEqual([back.id, back.welcome.host], [ana.id, cy.id]);
  await relay.stop();
});

/** Sends bytes on a connection of their own, and resolves to all that comes back. */
async function exchange(relay, first, ...later) {
  const socket = connect({ port: relay.port, host: '127.0.0.1', noDelay: true });
  const closed = new Promise((resolve) => socket.on('close', resolve));
  let answer = '';
  socket.on('data', (text) => (answer += text)).on('error', () => {});
  socket.write(first);
  for (const part of later) {
    await statusOf(relay, '/healthz'); // by then, the relay has seen what came before
    socket.write(part);
  }
  await closed;
  return answer;
}

async function statusOf(relay, path, headers = '') {
  const request = `GET ${path} HTTP/1.1\r\nHost: ${relay.at}\r\n${headers}\r\n`;
  return Number((await exchange(relay, request)).split(' ')[1]);
}

const UPGRADE =
  'Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n' +
  'Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n';

const peakMegabytes = ({ pid }) =>
  Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;

const filesOf = ({ pid }) => readdirSync(`/proc/${pid}/fd`).length;

const token = 'sesame';

/** Each gets the relay and a way to join the room in which the others play. */
const mischief = {
  async 'a bad token'(relay) {
    for (const hello of [{}, { token: '' }, { token: 'sesam' }, { token: 'sesame ' }]) {
      assert.equal(await (await relay.connect().hello(hello)).lastWord(), 'bad-token');
    }
  },

  async 'a bad Origin'(relay) {
    const foreign = ['https://a.example', 'http://localhost.example', 'http://good.example'];
    for (const origin of [...foreign, 'null', `https://${'a'.repeat(600)}`]) {
      assert.equal(await statusOf(relay, '/rooms/one', `${UPGRADE}Origin: ${origin}\r\n`), 403);
    }
    for (const origin of ['https://good.example', 'http://localhost:8080', 'http://[::1]']) {
      (await relay.connect('two', { origin }).join({ token })).socket.close();
    }
  },

  async 'a bad path'(relay) {
    const names = ['../x', '..%2Fx', '%2e%2e/%2e%2e/etc', '..', 'a/b', 'a.db', '', 'a'.repeat(65)];
    // Each of these is the room "one" once its steps are resolved.
    const detours = ['a/../one', '../rooms/one', './one', 'a/%2e%2E/one', 'a%2F..%2Fone'];
    for (const name of [...names, ...detours, `${'a'.repeat(300)}/../one`]) {
      assert.equal(await statusOf(relay, `/rooms/${name}`, UPGRADE), 404, name);
    }
    const rest = ` HTTP/1.1\r\nHost: ${relay.at}\r\n\r\n`;
    assert.match(await exchange(relay, 'GE', 'T /rooms/a', `/../one${rest}`), /^HTTP\/1.1 404/);
    assert.match(await exchange(relay, 'GE', 'T /rooms/o', `ne?v=1.0${rest}`), /^HTTP\/1.1 426/);
    assert.equal(await statusOf(relay, '/rooms.sqlite'), 404);
    assert.equal(await statusOf(relay, '/rooms/one'), 426);
    assert.equal(await statusOf(relay, '/healthz'), 200);
    assert.doesNotMatch(await exchange(relay, Buffer.alloc(20_000, 0xfe)), / 101 /);
    assert.notEqual(await statusOf(relay, '/healthz', `Cookie: ${'a'.repeat(20_000)}\r\n`), 200);
  },

  async 'a malformed message'(relay, join) {
    const texts = ['', '{"type":', '[]', '{"type":"shout"}', '['.repeat(60_000), Buffer.from('{}')];
    for (const text of texts) {
      const client = await join();
      client.socket.send(text);
      assert.equal(await client.lastWord(), 'bad-message');
    }
    const client = await join();
    client.socket.send(Buffer.from([0x22, 0xff, 0x22]), { binary: false });
    assert.equal(await client.closed, 1007);
  },

  async 'an oversized message'(relay, join) {
    const padded = (size) => '{"type":"ping"}'.padEnd(size);
    const [whole, endless] = [await join(), await join()];
    whole.socket.send(padded(65_536));
    await whole.next('pong');
    whole.socket.send(padded(65_537));
    assert.equal(await whole.lastWord(), 'message-too-large');
    const part = Buffer.alloc(60_000, ' ');
    for (let i = 0; i < 1000; i++) endless.socket.send(part, { binary: false, fin: false });
    assert.equal(await endless.lastWord(), 'message-too-large');
  },

  async 'a flood'(relay, join) {
    const client = await join();
    // A slow relay reads no faster than the limit, so the flood goes on until it is stopped.
    await until(() => {
      for (let i = 0; i < 1500; i++) client.socket.send('{"type":"ping"}');
      return client.heard.some(({ type }) => type === 'refused');
    }, 'the refusal');
    assert.equal(await client.lastWord(), 'rate-limited');
  },

  async "a write to another's entity"(relay, join, host, guest) {
    const client = await join();
    for (const victim of [host.id, guest.id, 'door']) {
      assert.equal(await client.write({ [client.id]: pose(7), [victim]: pose(7) }), 'not-allowed');
    }
    assert.equal(await host.write({ [guest.id]: pose(7) }), 'not-allowed');
    client.socket.close();
  },

  async 'a client that never reads'(relay, join, host) {
    const files = filesOf(relay);
    const deaf = await join();
    deaf.socket.pause();
    const hasLeft = ({ id }) => host.heard.some((m) => m.type === 'left' && m.playerId === id);
    for (let round = 0; !hasLeft(deaf); round++) {
      assert.ok(round < 40, 'it is still there after 28 MB');
      const loud = await join();
      const text = JSON.stringify({ type: 'write', changes: { [loud.id]: pose(0.5) } });
      const long = text.replace('0.5,', `0.5${'0'.repeat(7000)},`);
      for (let i = 0; i < 100; i++) loud.socket.send(long);
      loud.socket.close();
      await until(() => hasLeft(loud), 'the last pose');
    }
    await until(() => filesOf(relay) <= files, 'its socket to be closed');
    deaf.socket.resume();
    assert.equal(await deaf.closed, 1006);
  },

  async 'connections that say nothing'(relay) {
    const idle = [];
    let closed = 0;
    for (let i = 0; i < 520; i++) {
      idle.push(connect(relay.port, '127.0.0.1').on('error', () => {}).on('close', () => closed++));
      await once(idle[i].resume(), 'connect');
    }
    await until(() => closed >= 8 && idle[0].destroyed, 'the oldest to be closed');
    (await relay.join({ token }, 'two')).socket.close();
    for (const socket of idle) socket.destroy();
  },
};

check('mischief is turned away while the others play on', async (folder, context) => {
  // The sanitizer would hold on to freed memory, and hide what the relay itself holds.
  const sanitizer = `${process.env.ASAN_OPTIONS ?? ''}:quarantine_size_mb=1`;
  const env = { ENSEMBLE_TOKEN: token, ASAN_OPTIONS: sanitizer };
  const flags = ['--origin', 'https://good.example', '--handoff', '600'];
  const relay = await startRelay(folder, context, flags, { env });
  const join = () => relay.join({ token });
  const [host, guest] = [await join(), await join()];
  let steps = 0;
  const walk = setInterval(() => guest.move(steps++), 50);
  context.after(() => clearInterval(walk));
  const [megabytes, files] = [peakMegabytes(relay), filesOf(relay)];

  for (const [name, attempt] of Object.entries(mischief)) {
    const blame = (error) => assert.fail(`${name}: ${error.stack}`);
    await attempt(relay, join, host, guest).catch(blame);
    assert.equal(await host.write({ door: tags(name) }), 'ack');
    await until(() => guest.heard.some((one) => one.changes?.door?.Tags.tags[0] === name), name);
  }

  clearInterval(walk);
  const seen = () =>
    host.heard.flatMap((one) => one.changes?.[guest.id]?.Transform?.position[0] ?? []);
  await until(() => seen().length >= steps, 'every step');
  assert.deepEqual(seen(), [...Array(steps).keys()]);
  const growth = peakMegabytes(relay) - megabytes;
  assert.ok(growth < 40, `its peak grew by ${growth} MB`);
  await until(() => filesOf(relay) === files, 'every other connection to be closed');
  await relay.stop();
  assert.equal(relay.stderr, '');
});

check('a level is served with its neighbours, within the limits given', async (folder, context) => {
  const libraries = [{ name: 'starter', url: built('starter/kits/starter') }];
  const hatch = { id: 'hatch', mesh: 'crate', features: { portal: { place: 'cellar' } } };
  folder.write('level.json', { name: 'yard', libraries, pieces: [hatch] });
  const box = { id: 'box', mesh: 'crate' };
  folder.write('cellar.json', { name: 'cellar', libraries, pieces: [box] });
  await folder.run(['pack', 'level.json', 'cellar.json', '-o', 'packed.json']);
  const hello = { fingerprint: fingerprintOf('compile', folder.path('packed.json')), token };
  const flags = ['--max-players', '1', '--max-rooms', '1', '--token', token];
  const env = { ENSEMBLE_TOKEN: 'the flag wins' };
  const relay = await startRelay(folder, context, flags, { world: 'level.json', env });
  assert.equal(await (await relay.join(hello)).write({ box: tags('moved') }), 'ack');
  assert.equal(await (await relay.connect().hello(hello)).lastWord(), 'room-full');
  assert.equal(await (await relay.connect('two').hello(hello)).lastWord(), 'relay-full');

  const calls = [
    [['--port', `${relay.port}`], 1, /cannot listen on 127\.0\.0\.1:\d+: .*\[cannot-listen\]/],
    [['--listen', 'everywhere'], 1, /is no address/],
    [['--origin', 'https://a.example/page'], 1, /is no origin/],
    [['--port', '70000'], 2, /from 0 to 65535/],
    [['--token', ''], 2, /--token is empty/],
    [['--store', 'level.json'], 2, /cannot-write/],
  ];
  for (const [words, status, pattern] of calls) {
    const { stdout, stderr } = await folder.run(['relay', WORLD, '--store', 'b', ...words], status);
    assert.match(stderr, pattern);
    assert.equal(stdout, '');
  }
  await relay.stop();
});
