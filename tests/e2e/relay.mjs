// Relays and their clients for tests. The client is the ws package, and goes by docs/protocol.md.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import WebSocket from 'ws';
import { PROGRAM, assert, source } from './support.mjs';

/** The places "hall" and "yard", and the entities "floor", "door" and "lamp". */
export const WORLD = source('tests/stored/room-store.1/world.json');

export const fingerprintOf = (...args) =>
  JSON.parse(execFileSync(PROGRAM, ['world', ...args], { encoding: 'utf8' })).fingerprint;

const HELLO = {
  type: 'hello',
  protocol: 1,
  fingerprint: fingerprintOf('compile', WORLD),
  catalog: fingerprintOf('catalog'),
};

export const tags = (...words) => ({ Tags: { tags: words } });
export const pose = (x) => ({
  Transform: { position: [x, 0, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1] },
});

export async function until(find, what) {
  for (const end = Date.now() + 60_000; Date.now() < end; ) {
    const found = await find();
    if (found) return found;
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
  assert.fail(`waited in vain for ${what}`);
}

export class Client {
  /** What `next` has not taken yet. */
  heard = [];
  lastId = 0;

  constructor(url, options) {
    this.socket = new WebSocket(url, options);
    this.socket.on('message', (text) => this.heard.push(JSON.parse(text)));
    this.socket.on('error', (error) => (this.error = error));
    this.closed = new Promise((resolve) => this.socket.on('close', resolve));
  }

  send(message) {
    this.socket.send(JSON.stringify(message));
  }

  /** Takes the first message of one of the types. */
  next(...types) {
    return until(() => {
      const index = this.heard.findIndex(({ type }) => types.includes(type));
      if (index >= 0) return this.heard.splice(index, 1)[0];
      const story = `closed before "${types}", after ${JSON.stringify(this.heard).slice(-500)}`;
      assert.notEqual(this.socket.readyState, WebSocket.CLOSED, story);
    }, types);
  }

  async hello(members) {
    await once(this.socket, 'open');
    this.send({ ...HELLO, ...members });
    return this;
  }

  async join(members) {
    await this.hello(members);
    this.welcome = await this.next('welcome');
    ({ playerId: this.id, epoch: this.epoch } = this.welcome);
    return this;
  }

  move(x) {
    this.send({ type: 'write', changes: { [this.id]: pose(x) } });
  }

  /** Resolves to "ack", or to the code of the refusal. */
  async write(changes, rest) {
    this.send({ type: 'write', id: ++this.lastId, epoch: this.epoch, changes, ...rest });
    const answer = await this.next('ack', 'refused');
    assert.equal(answer.id ?? answer.write, this.lastId, answer.message);
    return answer.code ?? 'ack';
  }

  /** Resolves to the code of a refusal that ends the connection. */
  async lastWord() {
    const { code, message, closes } = await this.next('refused');
    assert.ok(closes && message.length > 0);
    await this.closed;
    return code;
  }
}

/** Starts `ensemble relay` in the folder. It is killed when the test ends. */
export async function startRelay(folder, context, flags = [], { world = WORLD, env } = {}) {
  const child = spawn(PROGRAM, ['relay', world, '--store', 'rooms', '--port', '0', ...flags], {
    cwd: folder.root,
    env: { ...folder.env, ENSEMBLE_TOKEN: undefined, ...env },
  });
  const exited = once(child, 'close');
  const relay = {
    pid: child.pid,
    stdout: '',
    stderr: '',
    connect: (room = 'one', options = {}) => new Client(`ws://${relay.at}/rooms/${room}`, options),
    join: (hello, room) => relay.connect(room).join(hello),
    async kill() {
      child.kill('SIGKILL');
      assert.deepEqual(await exited, [null, 'SIGKILL'], relay.stderr);
    },
    /** A sanitizer's finding or a leak would show in its status. */
    async stop() {
      child.kill('SIGTERM');
      assert.deepEqual(await exited, [0, null], relay.stderr);
    },
  };
  context.after(() => child.kill('SIGKILL'));
  child.stdout.on('data', (text) => (relay.stdout += text));
  child.stderr.on('data', (text) => (relay.stderr += text));
  [, relay.at] = await until(() => {
    assert.equal(child.exitCode, null, relay.stderr);
    return /^listening on (\S+)\n/.exec(relay.stdout);
  }, 'the relay');
  relay.port = Number(relay.at.split(':').at(-1));
  return relay;
}
