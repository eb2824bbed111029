// The transport of rooms, against a WebSocket server that is not ours.
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { WebSocketServer } from 'ws';
import { assert, built, check } from './support.mjs';

async function lines(folder, ...urls) {
  const { stdout, stderr } = await folder.exec(built('tests/e2e/socket_echo'), urls);
  assert.equal(stderr, '');
  return stdout.trimEnd().split('\n');
}

async function listen(context, server) {
  const sockets = [];
  server.on('connection', (socket) => sockets.push(socket.on('error', () => {})));
  context.after(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

/** Resolves to the port. */
function serve(context, server, onConnection) {
  new WebSocketServer({ server }).on('connection', onConnection);
  return listen(context, server);
}

async function certificate(folder, name, subject) {
  const request =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 ' +
    `-subj /CN=${name} -addext subjectAltName=${subject} -keyout ${name}.key -out ${name}.pem`;
  await folder.exec('openssl', request.split(' '));
  return { key: folder.bytes(`${name}.key`), cert: folder.bytes(`${name}.pem`) };
}

check('messages go both ways whole and in order, also the last before it closes', async (folder, context) => {
  const large = Array.from({ length: 200_000 }, (_, i) => `é${i}`).join();
  const small = Array.from({ length: 500 }, (_, i) => `${i}`);
  const heard = [];
  let request, closed;
  const port = await serve(context, http.createServer(), (socket, upgrade) => {
    request = upgrade;
    closed = once(socket, 'close');
    socket.on('message', (bytes, isBinary) => {
      heard.push(isBinary || bytes.toString());
      if (heard.length === small.length + 2) socket.send('bye');
    });
    socket.send('in ', { fin: false });
    socket.ping();
    socket.send('parts');
    for (const text of [large, ...small]) socket.send(text);
  });
  // Were it to use a proxy, it would come back here with CONNECT, which is not served.
  folder.env.http_proxy = `127.0.0.1:${port}`;
  assert.deepEqual(await lines(folder, `ws://localhost:${port}/rooms/one`), ['opened']);
  assert.equal((await closed)[0], 1000);
  assert.deepEqual(heard, ['in parts', large, ...small, 'bye']);
  assert.equal(request.url, '/rooms/one');
  assert.equal(request.headers.host, `localhost:${port}`);
  assert.equal(request.headers.origin, undefined);
  assert.equal(request.headers['sec-websocket-protocol'], undefined);
});

check('each end of a connection is told, and whether to try again', async (folder, context) => {
  const port = await serve(context, http.createServer(), (socket, { url }) => {
    if (url === '/binary') socket.send(Buffer.of(1, 2));
    if (url === '/close') socket.close();
    if (url === '/bye') socket.send('bye');
  });
  const refuser = http.createServer().on('upgrade', ({ url }, socket) => {
    const head = `Location: ws://127.0.0.1:${port}/bye\r\nContent-Length: 0`;
    socket.end(`HTTP/1.1 ${url.slice(1)} No\r\n${head}\r\n\r\n`);
  });
  const other = `127.0.0.1:${await listen(context, refuser)}`;
  const rude = `127.0.0.1:${await listen(context, net.createServer((socket) => socket.destroy()))}`;
  const mute = `127.0.0.1:${await listen(context, net.createServer())}`;
  const urls = [
    ...['binary', 'close'].map((path) => `ws://127.0.0.1:${port}/${path}`),
    ...[404, 302, 502].map((status) => `ws://${other}/${status}`),
    `ws://${rude}/`,
    `-ws://${mute}/`,
    `ws://127.0.0.1:${port}/bye`,
  ];
  assert.deepEqual(await lines(folder, ...urls), [
    'opened',
    'closed: the other end sent something that is not text',
    'opened',
    'closed: the connection was lost',
    `failed: ${other} answers HTTP 404 for /404`,
    `failed: ${other} answers HTTP 302 for /302`,
    `closed: ${other} answers HTTP 502 for /502`,
    `closed: nothing answers at ${rude}`,
    'idle',
    'opened',
  ]);
});

check('wss needs a certificate that is trusted and names the host', async (folder, context) => {
  const sayBye = (socket) => socket.send('bye');
  const secure = async (name, subject) =>
    serve(context, https.createServer(await certificate(folder, name, subject)), sayBye);
  const named = await secure('named', 'DNS:localhost');
  const numbered = await secure('numbered', 'IP:127.0.0.1');
  const stranger = await secure('stranger', 'DNS:localhost');
  folder.write('trusted.pem', folder.text('named.pem') + folder.text('numbered.pem'));
  folder.env.SSL_CERT_FILE = folder.path('trusted.pem');

  const [first, second, ...refused] = await lines(
    folder,
    `wss://localhost:${named}/`,
    `wss://127.0.0.1:${numbered}/`,
    `wss://127.0.0.1:${named}/`,
    `wss://localhost:${numbered}/`,
    `wss://localhost:${stranger}/`,
  );
  assert.deepEqual([first, second], ['opened', 'opened']);
  assert.equal(refused.length, 3);
  for (const line of refused) assert.match(line, /^failed: the certificate of \S+ is not trusted/);
});

check('an address that is none is refused before any connection', async (folder) => {
  const faults = {
    'http://127.0.0.1/': /ws:\/\/ or wss:\/\//,
    'ws:///rooms/one': /no valid host/,
    'ws://[::1/': /no valid host/,
    'ws://127.0.0.1:/': /port/,
    'ws://127.0.0.1:65536/': /port/,
    'ws://127.0.0.1:99999999999999999999/': /port/,
    'ws://127.0.0.1:0/a\r\nb': /plain ASCII/,
    'ws://ana@127.0.0.1:0/': /plain ASCII/,
    [`ws://127.0.0.1:0/${'a'.repeat(2000)}`]: /too long/,
  };
  const told = await lines(folder, ...Object.keys(faults));
  Object.values(faults).forEach((fault, i) => {
    assert.match(told[i], /^failed: /);
    assert.match(told[i], fault);
  });
});
