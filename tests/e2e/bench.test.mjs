// The benchmark on tiny levels. This is about its answers, never its times.
import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { WebSocketServer } from 'ws';
import { assert, built, check, source } from './support.mjs';

function bench(folder, build, status) {
  const flags = ['--build', build, '--kit', built('starter/kits/starter'), '--out', 'levels'];
  const args = [source('bench/load/run.mjs'), ...flags, '--pieces', '200', '--runs', '1'];
  return folder.exec(process.execPath, args, status);
}

check('our matrices agree with those of three.js and Babylon', async (folder) => {
  const { stdout } = await bench(folder, built(), 0);
  assert.match(stdout, /^200 pieces, .* all sides agree$/m);
  assert.match(stdout, /^\| Read, check and build 2,000 pieces \|/m);
});

check('the benchmark stops if they do not', async (folder) => {
  // Our side is handed a level in which the first piece is turned differently.
  const script = `#!/bin/sh
sed '1,/"rot"/s/"rot": \\[/"rot": [1, 2, 3], "was": [/' "$1" > "$1.turned.json"
'${built('bench/bench_load')}' "$1.turned.json" || true
`;
  chmodSync(folder.path(folder.write('fake/bench/bench_load', script)), 0o755);
  assert.match((await bench(folder, 'fake', 1)).stderr, /the matrices of \S+ differ/);
});

check('moved pieces agree with a fresh load', async (folder) => {
  const flags = ['--build', built(), '--out', 'levels', '--pieces', '100', '--runs', '1'];
  const args = [source('bench/edit/run.mjs'), ...flags, '--core-only'];
  assert.match((await folder.exec(process.execPath, args)).stdout, /^\| Move one piece of 100,/m);
});

check('a nested level agrees with its flattened twin', async (folder) => {
  const flags = ['--build', built(), '--out', 'levels', '--instances', '20', '--runs', '1'];
  const { stdout } = await folder.exec(process.execPath, [source('bench/nest/run.mjs'), ...flags]);
  assert.match(stdout, /^20 instances of 10 pieces; both sides agree$/m);
});

function benchHierarchy(folder, build, status) {
  const flags = ['--build', build, '--out', 'trees', '--nodes', '300', '--entities', '20'];
  const args = [source('bench/hierarchy/run.mjs'), ...flags, '--runs', '1'];
  return folder.exec(process.execPath, args, status);
}

check('our world matrices agree with those of three.js', async (folder) => {
  const { stdout } = await benchHierarchy(folder, built(), 0);
  assert.match(stdout, /^\| World matrices of 300 nodes \|.*\n\| The same, with every node/m);
});

check('the hierarchy benchmark stops if they do not', async (folder) => {
  // Our side moves every node when it should move the root.
  const script = `#!/bin/sh\n'${built('bench/bench_hierarchy')}' all "$2" "$3"\n`;
  chmodSync(folder.path(folder.write('fake/bench/bench_hierarchy', script)), 0o755);
  assert.match((await benchHierarchy(folder, 'fake', 1)).stderr, /matrices of node 1 differ/);
});

check('the relay and its peer both deliver every update', async (folder) => {
  const sizes = ['--rooms', '2', '--players', '3', '--seconds', '1', '--runs', '1'];
  const args = [source('bench/room/run.mjs'), '--build', built(), '--out', 'rooms', ...sizes];
  assert.match((await folder.exec(process.execPath, args)).stdout, /delivered all 480 updates/);
});

check("the room benchmark's players notice one update that is lost", async (folder, context) => {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  context.after(() => server.close());
  let count = 0;
  server.on('connection', (socket) => {
    socket.on('error', () => socket.terminate());
    socket.on('message', (text) => {
      if (`${text}`.includes('supportId') && ++count === 30) return;
      for (const other of server.clients) if (other !== socket) other.send(`${text}`);
    });
  });
  await once(server, 'listening');
  const args = [server.address().port, process.pid, 1, 2, 1].map(String);
  const result = JSON.parse((await folder.exec(built('bench/bench_room'), args)).stdout);
  assert.ok(result.delivered < result.wanted && result.outOfTurn > 0);
});
