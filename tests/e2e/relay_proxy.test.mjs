// Two relays behind nginx, with the configuration that docs/relay.md shows.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { Client, WORLD, startRelay, tags, until } from './relay.mjs';
import { assert, built, check, source } from './support.mjs';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

function configure(folder, replacements) {
  let site = /```nginx\n(.*?)```/s.exec(readFileSync(source('docs/relay.md'), 'utf8'))[1];
  for (const [shown, ours] of Object.entries(replacements)) {
    assert.ok(site.includes(shown), `the page no longer has ${shown}`);
    site = site.replaceAll(shown, ours);
  }
  const spools = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'];
  const paths = spools.map((name) => `${name}_temp_path ${folder.path(name)};`).join('\n');
  const main = `daemon off; master_process off; pid ${folder.path('nginx.pid')}; events {}`;
  return folder.write('nginx.conf', `${main}\nhttp {\naccess_log off;\n${paths}\n${site}}\n`);
}

/** Resolves to its port. Another program may take that first, so it tries a few. */
async function startNginx(folder, context, relays, tries = 5) {
  const port = await freePort();
  const file = configure(folder, {
    'listen 443': `listen 127.0.0.1:${port}`,
    '127.0.0.1:7421': relays[0].at,
    '127.0.0.1:7422': relays[1].at,
    '/etc/ssl/rooms': folder.root,
  });
  const env = { PATH: `${process.env.PATH}:/usr/sbin:${source('build/nginx/usr/sbin')}` };
  const nginx = spawn('nginx', ['-p', folder.root, '-c', file, '-e', 'stderr'], { env });
  context.after(() => nginx.kill('SIGKILL'));
  let log = '';
  nginx.stderr.on('data', (text) => (log += text));
  await until(() => nginx.exitCode !== null || existsSync(folder.path('nginx.pid')), 'nginx');
  if (nginx.exitCode === null) return port;
  assert.ok(tries > 1, log);
  return startNginx(folder, context, relays, tries - 1);
}

check('nginx gives TLS, and keeps each room on one relay', async (folder, context) => {
  const name = 'rooms.example.org';
  const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256'];
  const files = ['-nodes', '-keyout', 'key.pem', '-out', 'fullchain.pem'];
  const subject = ['-subj', `/CN=${name}`, '-addext', `subjectAltName=DNS:${name},IP:127.0.0.1`];
  await folder.exec('openssl', ['req', '-x509', ...key, ...subject, ...files]);
  const start = (store, ...flags) => startRelay(folder, context, ['--store', store, ...flags]);
  const relays = [await start('a'), await start('b')];
  const port = await startNginx(folder, context, relays);
  const tls = { ca: folder.bytes('fullchain.pem'), servername: name };
  const connect = (room, rest) =>
    new Client(`wss://127.0.0.1:${port}/rooms/${room}`, { ...tls, ...rest });

  // The hash depends on the relays' ports, so it takes as many rooms as it takes to reach both.
  const homes = [[], []];
  for (let index = 0; index < 6 || homes.some((rooms) => rooms.length === 0); index++) {
    assert.ok(index < 60, 'every room went to one relay');
    const room = `room${index}`;
    const host = await connect(room).join();
    const guest = await connect(`%72oom${index}?via=elsewhere`).join();
    assert.equal(guest.welcome.host, host.id);
    assert.equal(await host.write({ door: tags(room) }), 'ack');
    assert.deepEqual((await guest.next('changes')).changes, { door: tags(room) });
    const direct = await Promise.all(relays.map((relay) => relay.join({}, room)));
    const isHome = direct.map(({ welcome }) => welcome.host === host.id);
    assert.equal(isHome.filter(Boolean).length, 1);
    homes[isHome.indexOf(true)].push(room);
  }
  const foreign = connect('room0', { origin: 'https://a.example' });
  await foreign.closed;
  assert.match(foreign.error.message, /403/);

  // Our own client too.
  const watcher = await connect(homes[0][0]).join();
  const url = `wss://127.0.0.1:${port}/rooms/${homes[0][0]}`;
  const env = { ...folder.env, SSL_CERT_FILE: folder.path('fullchain.pem') };
  const stroller = spawn(built('examples/stroller'), [WORLD, url, 'Ana'], { env });
  context.after(() => stroller.kill('SIGKILL'));
  const { playerId, name: shown } = await watcher.next('joined');
  assert.equal(shown, 'Ana');
  await until(() => watcher.heard.some((one) => one.changes?.[playerId]?.Transform), 'a pose');

  // A room whose relay is down must not start afresh on the other.
  await relays[0].kill();
  for (let tries = 0; tries < 3; tries++) {
    const stranded = connect(homes[0][0]);
    await until(() => stranded.error || stranded.socket.readyState === 1, 'an answer');
    assert.match(stranded.error?.message ?? 'it got in', /502/);
  }
  assert.deepEqual((await connect(homes[1][0]).join()).welcome.state.door, tags(homes[1][0]));
  await start('a', '--port', `${relays[0].port}`);
  const back = await connect(homes[0][0]).join();
  assert.deepEqual(back.welcome.state.door, tags(homes[0][0]));
  const isOurs = (player) => player.playerId === playerId;
  await until(() => [...back.welcome.players, ...back.heard].some(isOurs), 'our client to rejoin');
});
