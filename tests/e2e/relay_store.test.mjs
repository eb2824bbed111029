// What a relay keeps. `node relay_store.test.mjs 100` kills it that many times.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { WORLD, startRelay, tags, until } from './relay.mjs';
import { assert, check, source } from './support.mjs';

const KILLS = Number(process.argv[2] ?? 12);

/** The state of a room, without its players. */
const worldState = ({ welcome }) =>
  Object.fromEntries(Object.entries(welcome.state).filter(([id]) => !id.startsWith('p-')));

/**
 * A host that keeps several writes on the way, each of which puts one count on two entities, and a
 * guest whose requests the host counts on a third.
 */
class BusyRoom {
  sent = 0;
  promised = 0; // the highest count that was acknowledged or passed on
  asked = 0;
  epoch = 0n;

  async rejoin(relay, name) {
    const host = await relay.join({}, name);
    const guest = await relay.join({ secret: this.secret }, name);
    this.secret = guest.welcome.secret;
    const countOf = (id) => Number(host.welcome.state[id]?.Tags.tags[0] ?? 0);
    const count = countOf('door');
    assert.ok(count >= this.promised && count <= this.sent, `${count}, after ${this.promised}`);
    assert.equal(countOf('lamp'), count, 'a write was torn');
    assert.equal(countOf('floor'), guest.welcome.lastRequest, 'a request was lost or done twice');
    assert.ok(guest.welcome.lastRequest >= this.asked - 1);
    assert.ok(BigInt(host.epoch) > this.epoch);
    Object.assign(this, { host, guest, epoch: BigInt(host.epoch), uses: countOf('floor') });
  }

  start() {
    const { host, guest } = this;
    const write = (changes, settles) => {
      const count = tags(`${++this.sent}`);
      const all = { door: count, lamp: count, ...changes };
      host.send({ type: 'write', id: this.sent, epoch: host.epoch, changes: all, settles });
    };
    const ask = (id) => guest.send({ type: 'request', id: (this.asked = id), entity: 'floor' });
    let budget = 400; // well within the relay's rate
    host.socket.on('message', (text) => {
      const { type, id, ticket } = JSON.parse(text);
      if (type === 'ack') this.promised = Math.max(this.promised, id);
      if (type === 'ack' && budget-- > 0) write();
      if (type === 'request') write({ floor: tags(`${++this.uses}`) }, ticket);
    });
    guest.socket.on('message', (text) => {
      const { type, id, changes } = JSON.parse(text);
      if (changes?.door) this.promised = Math.max(this.promised, Number(changes.door.Tags.tags[0]));
      if (type === 'done' && budget-- > 0) ask(id + 1);
      if (type === 'done') guest.move(id);
    });
    for (let i = 0; i < 3; i++) write();
    ask(guest.welcome.lastRequest + 1);
  }
}

check(`no acknowledged change is lost in ${KILLS} kills`, async (folder, context) => {
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const rooms = [new BusyRoom(), new BusyRoom()];
  let cutShort = 0;
  for (let kills = 0; ; kills++) {
    const relay = await startRelay(folder, context);
    await Promise.all(rooms.map((room, index) => room.rejoin(relay, `r${index}`)));
    if (kills === KILLS) break;
    // The moment follows an acknowledgement, so that a slow machine is under load by then too.
    const goal = rooms[0].sent + 1 + Math.floor(random() * 6);
    for (const room of rooms) room.start();
    await until(() => rooms[0].promised >= goal, 'acknowledgements');
    for (const end = performance.now() + random(); performance.now() < end; );
    await relay.kill();
    await Promise.all(rooms.flatMap(({ host, guest }) => [host.closed, guest.closed]));
    cutShort += rooms.some((room) => room.sent > room.promised);
  }
  assert.ok(cutShort > KILLS / 2, `only ${cutShort} kills came in the middle of writes`);
  context.diagnostic(`${rooms[0].sent + rooms[1].sent} writes; ${cutShort} kills cut some short`);
});

const filesOf = (folder, store) =>
  readdirSync(folder.path(store)).map((name) => [name, folder.bytes(`${store}/${name}`)]);

async function assertRefused(folder, world, store, code) {
  const before = filesOf(folder, store);
  const { stdout, stderr } = await folder.run(['relay', world, '--store', store, '--port', '0'], 1);
  assert.match(stderr, new RegExp(`\\[${code}\\]`));
  assert.equal(stdout, '');
  assert.deepEqual(filesOf(folder, store), before);
}

check('a store that is not ours is refused and left untouched', async (folder, context) => {
  const other = folder.write('other.json', readFileSync(WORLD, 'utf8').replace('0.4', '0.41'));
  let relay = await startRelay(folder, context);
  assert.equal(await (await relay.join()).write({ door: tags('wide open') }), 'ack');
  await assertRefused(folder, WORLD, 'rooms', 'store-in-use');
  await relay.kill();
  assert.deepEqual(readdirSync(folder.path('rooms')), ['rooms.sqlite', 'rooms.sqlite-wal']);
  await assertRefused(folder, other, 'rooms', 'content-mismatch');
  folder.write('log/rooms.sqlite-wal', folder.bytes('rooms/rooms.sqlite-wal'));
  await assertRefused(folder, WORLD, 'log', 'store-damaged');

  relay = await startRelay(folder, context);
  assert.deepEqual(worldState(await relay.join()), { door: tags('wide open') });
  await relay.stop();
  assert.deepEqual(readdirSync(folder.path('rooms')), ['rooms.sqlite']);
  await assertRefused(folder, other, 'rooms', 'content-mismatch');

  const bytes = folder.bytes('rooms/rooms.sqlite');
  const edited = (from, to) => Buffer.from(bytes.toString('latin1').replace(from, to), 'latin1');
  const stores = [
    ['store-version', edited('room-store.1', 'room-store.2')],
    ['store-damaged', edited('wide open', 'wide opeN')],
    ['store-damaged', bytes.subarray(0, bytes.length - 4096)],
    ['store-damaged', Buffer.from(bytes).fill(0xff, bytes.length - 4096)],
    ['store-damaged', 'a note of mine'],
    ['store-damaged', ''],
  ];
  for (const [index, [code, content]] of stores.entries()) {
    folder.write(`bad${index}/rooms.sqlite`, content);
    await assertRefused(folder, WORLD, `bad${index}`, code);
  }
});

check('a full disk gives refusals, and the room goes on', async (folder, context) => {
  let relay = await startRelay(folder, context);
  const limitFiles = (size) => execFileSync('prlimit', [`--pid=${relay.pid}`, `--fsize=${size}:`]);
  const [ana, ben] = [await relay.join(), await relay.join()];
  assert.equal(await ana.write({ door: tags('kept') }), 'ack');
  assert.ok(statSync(folder.path('rooms/rooms.sqlite-wal')).size > 1000);
  limitFiles(1000);
  for (const word of ['lost', 'lost too']) {
    assert.equal(await ana.write({ door: tags(word), lamp: tags(word) }), 'store-failed');
  }
  ana.socket.close();
  ben.epoch = (await ben.next('host')).epoch;
  assert.deepEqual(worldState(await relay.join()), { door: tags('kept') });
  assert.doesNotMatch(JSON.stringify(ben.heard), /lost/);
  await until(() => relay.stderr, 'the warning');
  assert.match(relay.stderr, /^[^\n]*warning: writes are being refused[^\n]*\[store-failed\]\n$/);

  limitFiles('unlimited');
  assert.equal(await ben.write({ floor: tags('later') }), 'ack');
  await relay.kill();
  relay = await startRelay(folder, context);
  assert.deepEqual(worldState(await relay.join()), { door: tags('kept'), floor: tags('later') });
});

// Never write this store anew: a later format gets a folder beside it.
check('a store of the first format opens', async (folder, context) => {
  mkdirSync(folder.path('rooms'));
  copyFileSync(source('tests/stored/room-store.1/rooms.sqlite'), folder.path('rooms/rooms.sqlite'));
  const relay = await startRelay(folder, context);
  const ana = await relay.join({ secret: '0123456789abcdef0123456789abcdef' }, 'review');
  assert.deepEqual(worldState(ana), {
    door: { ...tags('open', 'ö'), Collider: null },
    lamp: {
      Transform: { position: [0.1, 2, -3], rotation: [0, 0.6, 0, 0.8], scale: [1, 1, 1] },
      PlaceMembership: { placeId: 'yard' },
    },
  });
  assert.equal(ana.welcome.lastRequest, 7);
  assert.ok(BigInt(ana.epoch) > 1n);
  assert.deepEqual(worldState(await relay.join({}, 'other')), { floor: tags('wet') });
  assert.equal(await ana.write({ door: tags() }), 'ack');
  await relay.stop();
});
