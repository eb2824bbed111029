// The server of `ensemble edit --browser`.
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, symlinkSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { setTimeout as pause } from 'node:timers/promises';
import { crate, levelText, writeKit } from './editor.mjs';
import { assert, check } from './support.mjs';
import { editInBrowser, useTinyPackage } from './web.mjs';

const LEVEL = levelText([crate('a', [0, 0, 0])], { libraries: [{ name: 'kit', url: '../kit' }] });

/** A project in game/, and a secret beside it. `ask` sends a path just as it is written. */
async function serveGame(folder, context) {
  useTinyPackage(folder);
  writeKit(folder, 'game/kit');
  folder.write('game/ensemble.project.json', {});
  folder.write('game/levels/yard.json', LEVEL);
  folder.write('secret.txt', 'the secret');
  const server = await editInBrowser(folder, context, 'game/levels/yard.json');
  const agent = new Agent({ keepAlive: true, maxSockets: 1 });
  context.after(() => agent.destroy());
  const ask = async (
    path,
    { body, method = body === undefined ? 'GET' : 'POST', headers } = {},
  ) => {
    const whole = path.startsWith('/') ? path : server.url.pathname + path;
    const { hostname, port } = server.url;
    const sent = request({ hostname, port, path: whole, method, headers, agent }).end(body);
    const [response] = await once(sent, 'response');
    const chunks = [];
    for await (const chunk of response) chunks.push(chunk);
    const bytes = Buffer.concat(chunks);
    return { status: response.statusCode, headers: response.headers, bytes, text: String(bytes) };
  };
  return { ...server, ask };
}

check('it serves the page and the project, saves, and ends on SIGINT', async (folder, context) => {
  const { ask, stop } = await serveGame(folder, context);
  const page = await ask('');
  assert.match(page.headers['content-type'], /^text\/html/);
  assert.equal(page.headers['referrer-policy'], 'no-referrer');
  assert.equal(page.headers['x-content-type-options'], 'nosniff');
  assert.match(page.headers['content-security-policy'], /default-src 'none'/);
  assert.equal((await ask('ensemble/lib/start.js')).headers['content-type'], 'text/javascript');
  const { root, level, problems } = JSON.parse((await ask('site.json')).text);
  assert.deepEqual([root, level, problems], [folder.path('game'), `${root}/levels/yard.json`, []]);

  const size = folder.bytes('game/ensemble.project.json').length;
  const listing = { 'ensemble.project.json': size, kit: null, levels: null };
  assert.deepEqual(JSON.parse((await ask('files/')).text), listing);
  const before = await ask('files/levels/yard.json');
  assert.equal(before.text, LEVEL);
  assert.equal((await ask('stamps/levels/yard.json')).headers.etag, before.headers.etag);
  assert.equal((await ask('files/levels/none.json')).status, 404);

  const large = Buffer.from(Uint32Array.from({ length: 1 << 20 }, (_, i) => i).buffer);
  const files = {
    'levels/yard.json': '{}',
    'new/é #1+?;&%41.glb': large,
    empty: '',
    'a.html': '<p>',
  };
  for (const [name, body] of Object.entries(files)) {
    const path = `files/${name.split('/').map(encodeURIComponent).join('/')}`;
    assert.equal((await ask(path, { body })).status, 200, name);
    assert(folder.bytes(`game/${name}`).equals(Buffer.from(body)), name);
    const { bytes, headers } = await ask(path);
    assert(bytes.equals(Buffer.from(body)), name);
    assert.equal(headers['content-type'], 'application/octet-stream');
  }
  assert.notEqual((await ask('stamps/levels/yard.json')).headers.etag, before.headers.etag);
  const kit = (await ask('stamps/kit')).headers.etag;
  folder.write('game/kit/crate.glb', 'exported anew');
  assert.notEqual((await ask('stamps/kit')).headers.etag, kit);
  assert.match((await ask('files/kit', { body: 'x' })).text, /it is a folder/);
  assert.deepEqual(await stop(), { status: 0, stderr: '' });
});

check('it refuses whatever is not the user, or not in the project', async (folder, context) => {
  const { ask, url, stop } = await serveGame(folder, context);
  folder.write('game/.git/config', 'the secret');
  symlinkSync('../secret.txt', folder.path('game/out.txt'));
  symlinkSync('..', folder.path('game/up'));
  symlinkSync('.git', folder.path('game/history'));
  symlinkSync('../nowhere', folder.path('game/dangling'));
  const level = 'files/levels/yard.json';
  const refuses = async (path, headers) => {
    for (const body of [undefined, 'changed']) {
      const { status, text } = await ask(path, { body, headers });
      assert(
        [400, 403, 404, 405].includes(status),
        `${path} ${JSON.stringify(headers)}: ${status}`,
      );
      assert.doesNotMatch(text, /the secret|Mind the gap/);
    }
  };

  const token = url.pathname.slice(1, -1);
  const other = token.slice(0, -1) + (token.endsWith('0') ? '1' : '0');
  for (const start of ['/', `/${other}/`, `/${token.slice(1)}/`, `/${token}0/`]) {
    for (const path of ['', 'site.json', level]) await refuses(start + path);
  }
  for (const host of [
    'example.org',
    'localhost.example.org',
    `127.0.0.1:${url.port}@example.org`,
  ]) {
    await refuses(level, { host });
  }
  for (const origin of [
    'http://example.org',
    'null',
    'http://127.0.0.1:1',
    `${url.origin}${'0'.repeat(99)}`,
  ]) {
    await refuses(level, { origin });
  }
  const ways = [
    '../secret.txt',
    '%2e%2e/secret.txt',
    '..%2fsecret.txt',
    '%2e%2e%2f%2e%2e%2fsecret.txt',
    'kit/../../secret.txt',
    'out.txt',
    'up/secret.txt',
    'up/new/file',
    '.git/config',
    '%2egit/hooks/x',
    'history/config',
    'history/hooks/x',
  ];
  for (const way of ways) await refuses(`files/${way}`);
  for (const way of ['../secret.txt', '..%2fsecret.txt']) await refuses(`ensemble/${way}`);
  assert.equal((await ask(`files/${folder.path('secret.txt')}`)).status, 404);
  await assert.rejects(ask(`${level}%00`), /hang up/);
  assert.equal((await ask('files/dangling/file', { body: 'changed' })).status, 500);
  assert.equal((await ask('ensemble/view.js', { body: 'changed' })).status, 405);
  assert.equal((await ask(level, { method: 'DELETE' })).status, 405);
  const withHeaders = async (headers) => (await ask(level, { method: 'POST', headers })).status;
  assert.equal(await withHeaders({ 'content-length': (256 << 20) + 1 }), 413);
  assert.equal(await withHeaders({ 'transfer-encoding': 'chunked' }), 411);
  assert.equal(
    (await ask(level, { headers: { connection: 'upgrade', upgrade: 'websocket' } })).status,
    400,
  );

  assert.deepEqual(Object.keys(JSON.parse((await ask('files/')).text)), [
    'ensemble.project.json',
    'kit',
    'levels',
  ]);
  assert.deepEqual(readdirSync(folder.root).sort(), ['game', 'package', 'secret.txt']);
  assert.deepEqual(readdirSync(folder.path('game/.git')), ['config']);
  assert.deepEqual(
    ['secret.txt', 'game/.git/config'].map((name) => folder.text(name)),
    ['the secret', 'the secret'],
  );
  const throughAdb = { host: 'localhost:8000', origin: 'http://localhost:8000' };
  assert.equal((await ask(level, { headers: throughAdb })).text, LEVEL);
  assert.deepEqual(await stop(), { status: 0, stderr: '' });
});

check('a save that is cut off leaves the file whole', async (folder, context) => {
  const { ask, url, stop } = await serveGame(folder, context);
  const headers = { 'content-length': 100 };
  const cut = request(new URL('files/levels/yard.json', url), { method: 'POST', headers });
  cut.on('error', () => {});
  await new Promise((resolve) => cut.write('{', resolve));
  await ask('');
  cut.destroy();
  assert.equal((await ask('files/levels/yard.json')).text, LEVEL);
  assert.equal((await stop()).status, 0);
  assert.equal(folder.text('game/levels/yard.json'), LEVEL);
});

check(
  'it says when a kit lies outside, and opens a browser on a display',
  async (folder, context) => {
    useTinyPackage(folder);
    writeKit(folder);
    folder.write('levels/yard.json', LEVEL);
    chmodSync(folder.path(folder.write('bin/xdg-open', '#!/bin/sh\necho "$1" >> opened\n')), 0o755);
    folder.env.PATH = `${folder.path('bin')}:${folder.env.PATH}`;
    const first = await editInBrowser(folder, context, 'levels/yard.json');
    const taken = await folder.run(['edit', '--browser', '--port', first.url.port], 1);
    assert.match(taken.stderr, /cannot-listen/);
    const { stderr } = await first.stop();
    assert.deepEqual(stderr.match(/^.*?: warning|\[.*\]/gm), [
      `${folder.path('kit')}: warning`,
      '[outside-project]',
    ]);

    folder.env.WAYLAND_DISPLAY = 'none';
    const second = await editInBrowser(folder, context);
    while (!existsSync(folder.path('opened')) || !folder.text('opened')) await pause(10);
    assert.equal(folder.text('opened'), `${second.url}\n`);
    assert.notEqual(second.url.pathname, first.url.pathname);

    folder.write('other/ensemble.project.json', {});
    const elsewhere = [
      'edit',
      '--browser',
      'levels/yard.json',
      '--project',
      'other/ensemble.project.json',
    ];
    assert.match((await folder.run(elsewhere, 1)).stderr, /outside-project/);
    await folder.run(['edit', '--port', '0'], 2);
    await folder.run(['edit', '--browser', '--port', '65536'], 2);
  },
);
