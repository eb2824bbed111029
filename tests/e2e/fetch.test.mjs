// Every server here is our own, on 127.0.0.1, with a certificate made for this run.
import { existsSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { makeCertificate, serve, serveTrusted } from './https.mjs';
import { assert, built, check } from './support.mjs';

// ---- Models ----

const PIXEL_PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==',
  'base64',
);

const triangle = (height) => Buffer.from(Float32Array.of(0, 0, 0, 1, 0, 0, 0, height, 0).buffer);

/** A triangle called "sail", with its vertices in the file `buffer` and an `image`, if given. */
function gltf(height, { buffer, image } = {}) {
  const bounds = { min: [0, 0, 0], max: [1, height, 0] };
  const textured = { pbrMetallicRoughness: { baseColorTexture: { index: 0 } } };
  return {
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ name: 'sail', mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: 0 }] }],
    materials: [image ? textured : {}],
    accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: 'VEC3', ...bounds }],
    bufferViews: [{ buffer: 0, byteLength: 36 }],
    buffers: [{ byteLength: 36, uri: buffer }],
    ...(image && { textures: [{ source: 0 }], images: [{ uri: image }] }),
  };
}

function glb(height, files) {
  const text = JSON.stringify(gltf(height, files));
  const json = Buffer.from(text.padEnd(4 * Math.ceil(text.length / 4)));
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  return Buffer.concat([
    words(0x46546c67, 2, 28 + json.length + 36, json.length, 0x4e4f534a),
    json,
    words(36, 0x004e4942),
    triangle(height),
  ]);
}

// ---- Servers ----

const redirect = (location) => (response) => response.writeHead(302, { location }).end();

/** A test with an https site that the program trusts, and a level that uses its /kit.glb. */
function checkWithSite(name, body) {
  check(name, async (folder, context) => {
    const site = await serveTrusted(folder, context);
    writeLevel(folder, site.url('/kit.glb'));
    await body(folder, site, context);
  });
}

// ---- What a user sees ----

function writeLevel(folder, ...urls) {
  const libraries = urls.map((url, i) => ({ name: `kit${i}`, url }));
  const pieces = [{ id: 'sail', mesh: 'sail', library: 'kit0' }];
  folder.write('level.json', { name: 'sea', libraries, pieces });
}

/** The height of the sail, from a level that must load with no problem at all. */
async function cachedHeight(folder) {
  const { pieces, problems } = await folder.json(['inspect', 'level.json', '--json']);
  assert.deepEqual(problems, []);
  return pieces[0].bounds.max[1];
}

function filesIn(path) {
  if (!existsSync(path)) return [];
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path).flatMap((name) => filesIn(join(path, name)));
}

const cached = (folder) => filesIn(folder.path('.cache')).map((path) => readFileSync(path));

async function expectRefusal(folder, code, message) {
  const args = ['fetch', 'level.json', '--json', '--timeout', '2'];
  const errors = (await folder.json(args, 1)).problems.filter((one) => one.severity === 'error');
  assert.deepEqual(
    errors.map((one) => one.code),
    [code],
  );
  assert.match(errors[0].message, message);
}

// ---- Success ----

checkWithSite('only fetch uses the network, and loading then reads its cache', async (folder, site) => {
  site.pages['/kit.glb'] = glb(2);
  const before = await folder.run(['check', 'level.json']);
  assert.match(before.stderr, /warning: .*\[library-unavailable\]/);
  assert.deepEqual(site.requests, []);

  const { stdout, stderr } = await folder.run(['fetch', 'level.json']);
  assert.match(stdout, /kit0/);
  assert.equal(stderr, '');
  assert.deepEqual(cached(folder), [glb(2)]);

  await folder.run(['check', '--strict', 'level.json']);
  assert.equal(await cachedHeight(folder), 2);
  assert.deepEqual(site.requests, ['/kit.glb']);
});

checkWithSite('fetching again brings the newer model', async (folder, site) => {
  for (const height of [2, 3]) {
    site.pages['/kit.glb'] = glb(height);
    await folder.run(['fetch', 'level.json']);
    assert.equal(await cachedHeight(folder), height);
  }
});

checkWithSite('https redirects, queries and compression are followed', async (folder, site) => {
  writeLevel(folder, site.url('/download?id=7'));
  site.pages['/download?id=7'] = redirect('/files/kit.glb');
  site.pages['/files/kit.glb'] = (response) =>
    response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(glb(4)));
  await folder.run(['fetch', 'level.json']);
  assert.equal(await cachedHeight(folder), 4);
});

checkWithSite('a .gltf brings its files, from where it was redirected to', async (folder, site) => {
  writeLevel(folder, site.url('/kit.gltf'));
  site.pages['/kit.gltf'] = redirect('/v2/models/kit.gltf');
  site.pages['/v2/models/kit.gltf'] = JSON.stringify(
    gltf(5, { buffer: 'sail data.bin', image: '..\\maps\\caf%C3%A9.png' }),
  );
  site.pages['/v2/models/sail%20data.bin'] = triangle(5);
  site.pages['/v2/maps/caf%C3%A9.png'] = PIXEL_PNG;
  await folder.run(['fetch', 'level.json']);
  assert.equal(await cachedHeight(folder), 5);
  assert.equal(cached(folder).length, 1);
});

checkWithSite('a .glb brings the texture beside it, whatever its length', async (folder, site) => {
  site.pages['/kit.glb'] = glb(6, { image: 'Textures/colormap.png' });
  for (const padding of [0, 1, 2]) {
    const image = Buffer.concat([PIXEL_PNG, Buffer.alloc(padding, 0xff)]);
    site.pages['/Textures/colormap.png'] = image;
    await folder.run(['fetch', 'level.json']);
    assert.equal(await cachedHeight(folder), 6);
    assert.ok(cached(folder)[0].includes(`;base64,${image.toString('base64')}"`));
  }
});

checkWithSite('a failure does not stop the libraries after it', async (folder, site) => {
  writeLevel(folder, site.url('/gone.glb'), 'local', site.url('/kit.glb'), site.url('/kit.glb'));
  site.pages['/kit.glb'] = glb(2);
  const { libraries } = await folder.json(['fetch', 'level.json', '--json'], 1);
  assert.deepEqual(
    libraries.map(({ name, fetched }) => [name, fetched]),
    [
      ['kit0', false],
      ['kit2', true],
    ],
  );
  assert.deepEqual(readFileSync(libraries[1].path), glb(2));
  assert.deepEqual(site.requests, ['/gone.glb', '/kit.glb']);
});

check('a level with no https library needs nothing', async (folder) => {
  writeLevel(folder, 'kits/town');
  assert.match((await folder.run(['fetch', 'level.json'])).stdout, /no https librar/);
  await folder.run(['fetch', 'absent.json'], 2);
});

// ---- Refusals ----

const cutOff = (response) => {
  response.writeHead(200, { 'content-length': glb(9).length });
  response.write(glb(9).subarray(0, 100), () => response.destroy());
};
const stalled = (response) => response.writeHead(200, { 'content-length': 1000 }).write('g');
const huge = (response) => response.writeHead(200, { 'content-length': 2 ** 30 }).write('g');
const html = '<!DOCTYPE html><title>Sign in</title>';

const failures = [
  ['a missing file', undefined, 'library-unavailable', /404/],
  ['a cut-off body', cutOff, 'library-unavailable', /cut off after 100 bytes/],
  ['a stalled server', stalled, 'library-unavailable', /stalled/],
  ['a redirect loop', redirect('/kit.glb'), 'library-unavailable', /redirects/],
  ['a file past the size limit', huge, 'limit-exceeded', /512 MiB/],
  ['an HTML page', html, 'bad-model', /HTML page/],
  ['a Git LFS pointer', 'version https://git-lfs.github.com/spec/v1\n', 'bad-model', /LFS/],
  ['an empty file', '', 'bad-model', /empty/],
  ['half a model, served whole', glb(9).subarray(0, -8), 'bad-model', /cut off/],
  ['JSON that is no model', '{"error": "quota"}', 'bad-model', /no glTF/],
  ['a missing side file', glb(9, { image: 'a.png' }), 'library-unavailable', /"a\.png".*404/],
  ['a page for a side file', glb(9, { image: 'page.png' }), 'bad-model', /"page\.png".*HTML/],
];
for (const [what, page, code, message] of failures) {
  checkWithSite(`${what} is refused, and the old copy survives`, async (folder, site) => {
    site.pages = { '/kit.glb': glb(2) };
    await folder.run(['fetch', 'level.json']);
    site.pages = { '/kit.glb': page, '/page.png': html };
    await expectRefusal(folder, code, message);
    assert.deepEqual(cached(folder), [glb(2)]);
  });
}

checkWithSite('a model of too many files is refused before any is asked for', async (folder, site) => {
  const images = Array.from({ length: 1024 }, (_, i) => ({ uri: `${i}.png` }));
  site.pages['/kit.glb'] = JSON.stringify({ ...gltf(2, { buffer: 'sail.bin' }), images });
  await expectRefusal(folder, 'limit-exceeded', /more than 1024 files/);
  assert.deepEqual(site.requests, ['/kit.glb']);
});

checkWithSite('nothing but https is ever asked for', async (folder, site, context) => {
  const plain = await serve(context, 'http', {});
  plain.pages = { '/kit.glb': glb(2), '/a.png': PIXEL_PNG };
  const localFile = `file://${folder.path(folder.write('a.png', PIXEL_PNG))}`;
  const pages = [
    redirect(plain.url('/kit.glb')),
    redirect(localFile),
    glb(2, { image: plain.url('/a.png') }),
    glb(2, { image: localFile }),
  ];
  for (const page of pages) {
    site.pages['/kit.glb'] = page;
    await expectRefusal(folder, 'insecure-library-url', /not (an )?https/);
  }
  writeLevel(folder, plain.url('/kit.glb'));
  await expectRefusal(folder, 'insecure-library-url', /https/);
  assert.deepEqual(plain.requests, []);
  assert.deepEqual(cached(folder), []);
});

checkWithSite('a certificate must be trusted, and be for that host', async (folder, site, context) => {
  site.pages['/kit.glb'] = glb(2);
  const impostor = await serve(context, 'https', makeCertificate(folder, 'other', '127.0.0.2'));

  delete folder.env.SSL_CERT_FILE;
  await expectRefusal(folder, 'library-unavailable', /certificate is not trusted/);
  folder.env.SSL_CERT_FILE = folder.path('other.pem');
  await expectRefusal(folder, 'library-unavailable', /certificate is not trusted/);
  writeLevel(folder, impostor.url('/kit.glb'));
  await expectRefusal(folder, 'library-unavailable', /certificate is not trusted/);
  assert.deepEqual([site.requests, impostor.requests, cached(folder)], [[], [], []]);

  writeLevel(folder, site.url('/kit.glb'));
  folder.env.CURL_CA_BUNDLE = folder.path('site.pem');
  await folder.run(['fetch', 'level.json']);
});

checkWithSite('a cache that cannot be written is status 2', async (folder, site) => {
  site.pages['/kit.glb'] = glb(2);
  folder.write('.cache', 'a file where the folder should be');
  assert.match((await folder.run(['fetch', 'level.json'], 2)).stderr, /\[cannot-write\]/);
});

checkWithSite('running out of memory leaks nothing and keeps nothing', async (folder, site) => {
  site.pages = { '/kit.glb': glb(2, { image: 'a.png' }), '/a.png': PIXEL_PNG };
  await folder.exec(built('tests/e2e/fetch_without_memory'), [site.url('/kit.glb')]);
  assert.ok(site.requests.includes('/a.png'));
});
