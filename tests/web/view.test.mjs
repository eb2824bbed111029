// <ensemble-view> in Chromium: its picture, its orbit, its walk and its room.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync } from 'node:fs';
import { crate, levelText, writeKit } from '../e2e/editor.mjs';
import { PROGRAM, assert, check, checkWithData, data, source } from '../e2e/support.mjs';
import { openWindow } from '../e2e/window.mjs';
import { Canvas, driveEditor } from './canvas.mjs';
import { difference, openViewer, renderNatively, writeListing } from './viewer.mjs';

const MARKUP = '<script>alert(1)</script>';
const distance = (a, b) => Math.hypot(...a.map((value, i) => value - b[i]));
const reach = ({ eye, target }) => distance(eye, target);
const heading = ({ eye, target }) =>
  (Math.atan2(eye[0] - target[0], eye[2] - target[2]) * 180) / Math.PI;
const assertNear = (actual, expected) =>
  assert(Math.abs(actual - expected) < 0.01, `${actual} is not ${expected}`);
const hasMarkup = (viewer) =>
  viewer.element.evaluate((element) => Boolean(element.shadowRoot.querySelector('script')));

function writeYard(folder) {
  writeKit(folder);
  writeListing(folder, 'kit');
  folder.write(
    'yard.json',
    levelText([crate('a', [0, 0, 0]), { id: 'b', mesh: 'crane', at: [-3, 0, 1] }]),
  );
}

checkWithData('the pirate cove is like the native picture', async (folder, context) => {
  cpSync(data('kits/kenney-pirate'), folder.path('kit'), { recursive: true });
  cpSync(data('ensembles/pirate-cove.json'), folder.path('cove.json'));
  writeListing(folder, 'kit');
  const viewer = await openViewer(folder, context);
  await viewer.open({ src: '/files/cove.json' }, { libraries: { pirate: '/files/kit' } });
  const picture = await viewer.picture();
  const unlike = async (file) =>
    difference(picture, await renderNatively(folder, file, '--library', 'pirate=kit'));
  const share = await unlike('cove.json');
  context.diagnostic(`${(100 * share).toFixed(2)}% of the pixels differ`);
  assert(share < 0.005);

  const cove = JSON.parse(folder.text('cove.json'));
  const pieces = cove.pieces.filter(({ mesh }) => !mesh?.startsWith('ship'));
  assert((await unlike(folder.write('no-ships.json', { ...cove, pieces }))) > 0.005);
});

check('a level gaze sees water and ground as on the desktop', async (folder, context) => {
  writeYard(folder);
  const viewer = await openViewer(folder, context);
  for (const plane of ['water', 'ground']) {
    const pieces = [
      crate('a', [0, 0, 0]),
      { id: 'plane', features: { [plane]: {} } },
      { id: 'eye', at: [0, 1, 0], features: { camera: { distance: 4, heading: 0, elevation: 0 } } },
    ];
    const file = folder.write(`${plane}.json`, levelText(pieces));
    await viewer.open({ src: `/files/${file}` });
    const share = difference(await viewer.picture(), await renderNatively(folder, file));
    assert(share < 0.02, `${share} of the pixels of ${plane} differ`);
  }
});

check('it orbits, draws only on a change, and outlives its context', async (folder, context) => {
  writeYard(folder);
  const viewer = await openViewer(folder, context, { hasTouch: true });
  const { mouse, keyboard } = viewer.page;
  await viewer.open({ src: '/files/yard.json' });
  const first = await viewer.picture();
  assert(difference(first, await renderNatively(folder, 'yard.json')) < 0.005);

  // A drag over the picture's height is half a turn.
  const start = await viewer.rest();
  await mouse.move(100, 100);
  await mouse.down();
  await mouse.move(140, 100);
  await mouse.up();
  const turned = await viewer.rest();
  assertNear(heading(turned), heading(start) - 30);
  assertNear(reach(turned), reach(start));
  await mouse.wheel(0, -100);
  await viewer.until('a zoom', (state) => reach(state) < 0.9 * reach(start));

  const session = await viewer.page.context().newCDPSession(viewer.page);
  const swipe = async (from, to) => {
    for (const [type, xs] of [
      ['touchStart', from],
      ['touchMove', to],
      ['touchEnd', []],
    ]) {
      await session.send('Input.dispatchTouchEvent', {
        type,
        touchPoints: xs.map((x, id) => ({ x, y: 120, id })),
      });
    }
    return viewer.rest();
  };
  const swiped = await swipe([140], [100]);
  assertNear(heading(swiped), heading(start));
  const pinched = await swipe([120, 200], [80, 240]);
  assertNear(reach(pinched), reach(swiped) / 2);
  const slid = await swipe([120, 200], [160, 240]);
  assertNear(heading(slid), heading(start));
  assert(distance(slid.target, pinched.target) > 0.2);

  const before = await viewer.picture();
  await new Canvas(viewer.page, 'ensemble-view').loseContext();
  assert((await viewer.picture()).rgba.equals(before.rgba));
  assert(!before.rgba.equals(first.rgba));
  await keyboard.press('Home');
  assert((await viewer.picture()).rgba.equals(first.rgba));

  const { draws } = await viewer.rest();
  await mouse.move(10, 10);
  assert.equal((await viewer.rest()).draws, draws);
  await keyboard.press('Tab');
  assert.equal(
    await viewer.element.evaluate((element) => element.shadowRoot.activeElement.textContent),
    'Walk',
  );

  const gl = await viewer.element.evaluateHandle((element) => element.screen.gl);
  await viewer.element.evaluate((element) => element.remove());
  assert(await gl.evaluate((it) => it.isContextLost()));
});

check('what moves is drawn, but not off screen', async (folder, context) => {
  writeYard(folder);
  folder.write('yard.json', levelText([crate('a', [0, 0, 0], { features: { spin: {} } })]));
  const viewer = await openViewer(folder, context, { reducedMotion: 'no-preference' });
  await viewer.open({ src: '/files/yard.json' });
  await viewer.until('motion', ({ draws }) => draws > 3);
  const drawsAfter = (margin) =>
    viewer.element.evaluate(async (element, marginTop) => {
      element.style.marginTop = marginTop;
      const frames = async () => {
        for (let i = 0; i < 6; i++) await new Promise(requestAnimationFrame);
        return element.screen.describe().draws;
      };
      await new Promise((resolve) => new IntersectionObserver(resolve).observe(element));
      const before = await frames();
      return (await frames()) - before;
    }, margin);
  assert.equal(await drawsAfter('2000px'), 0);
  assert((await drawsAfter('0')) > 0);
});

check(
  'it walks with keys, a gamepad and fingers, and through a portal',
  async (folder, context) => {
    writeYard(folder);
    const floor = crate('floor', [0, -1, 0], { scale: [400, 1, 400] });
    const points = [{ id: 'start', kind: 'spawn', at: [0, 0, 0] }];
    const arch = crate('arch', [0, 0, -4], {
      scale: [2, 2, 1],
      features: { portal: { place: 'cellar' } },
    });
    folder.write('yard.json', levelText([floor, arch], { points }));
    folder.write('cellar.json', levelText([floor], { name: 'cellar', points }));
    const viewer = await openViewer(folder, context, { hasTouch: true });
    await viewer.open({ src: '/files/yard.json' });
    await viewer.element.getByRole('button', { name: 'Walk' }).click();
    assert.equal(await viewer.element.getAttribute('mode'), 'walk');
    await viewer.until('the ground', ({ walk }) => walk?.grounded);
    await viewer.hold('w', 'the portal', ({ walk }) => walk.prompt && walk.position[2] < -1);
    await viewer.shows(/^E · /);
    await viewer.page.keyboard.press('e');
    await viewer.until('the cellar', ({ walk }) => walk.place === 'cellar');

    const pad = (axes, pressed) =>
      viewer.page.evaluate(
        ([leans, button]) => {
          const buttons = Array.from({ length: 17 }, (_, i) => ({ pressed: i === button }));
          navigator.getGamepads = () => [null, { mapping: 'standard', axes: leans, buttons }];
          dispatchEvent(new Event('gamepadconnected'));
        },
        [axes, pressed],
      );
    await pad([1, 0, 0, 0], 3);
    await viewer.until(
      'a step to the right',
      ({ walk }) => walk.position[0] > 1 && walk.thirdPerson,
    );
    await pad([0.1, 0, 0, -1]);
    await viewer.until('a look up', ({ walk }) => walk.pitch > 0.1);
    await pad([0, 0, 0, 0]);

    const session = await viewer.page.context().newCDPSession(viewer.page);
    await session.send('Input.dispatchTouchEvent', {
      type: 'touchStart',
      touchPoints: [{ x: 60, y: 100 }],
    });
    await session.send('Input.dispatchTouchEvent', {
      type: 'touchMove',
      touchPoints: [{ x: 60, y: 180 }],
    });
    await viewer.until('a step back', ({ walk }) => walk.position[2] > 1);

    await viewer.open({ mode: 'orbit', place: 'cellar' });
    assert.equal((await viewer.rest()).walk, undefined);
  },
);

check('problems are text and events, and the last load wins', async (folder, context) => {
  writeYard(folder);
  folder.write('odd.json', levelText([crate(MARKUP, [0, 0, 0], { mesh: MARKUP })]));
  const slow = {};
  const routes = { '/files/slow.json': (request, response) => (slow.response = response) };
  const viewer = await openViewer(folder, context, {
    routes,
    viewport: { width: 200, height: 360 },
  });
  await viewer.set({ src: '/files/slow.json' });
  await viewer.until('the request', () => slow.response);
  await viewer.open({ src: '/files/odd.json' });
  const { detail } = await viewer.event('problems');
  assert(detail.some(({ severity, message }) => severity === 'error' && message.includes(MARKUP)));
  await viewer.shows(/odd.json:\d+: .*<script>alert/);
  assert(!(await hasMarkup(viewer)));
  const { eye } = await viewer.rest();

  // The first would be through before another viewer, which starts on the same level only now.
  await Promise.all([
    viewer.page.waitForEvent('requestfinished'),
    slow.response.end(folder.bytes('yard.json')),
  ]);
  await viewer.page.evaluate(async () => {
    const other = document.body.appendChild(document.createElement('ensemble-view'));
    other.setAttribute('src', '/files/yard.json');
    await new Promise((resolve) => other.addEventListener('ready', resolve));
    other.remove();
  });
  assert.deepEqual((await viewer.rest()).eye, eye);

  // All that is written fits a narrow window.
  await viewer.open({ mode: 'walk' });
  await viewer.shows('Jump');
  const overhang = await viewer.element.evaluate(
    (element) =>
      [element, ...element.shadowRoot.querySelectorAll('*')].filter(
        (it) =>
          it.getBoundingClientRect().left < 0 || it.getBoundingClientRect().right > innerWidth,
      ).length,
  );
  assert.equal(overhang, 0);

  await viewer.set({ src: '/files/absent.json' });
  assert.match((await viewer.event('error')).message, /absent\.json/);
  await viewer.shows(/absent\.json/);
});

check('a host gives it files, a project and presets', async (folder, context) => {
  const viewer = await openViewer(folder, context);
  await viewer.element.evaluate((element) => {
    const files = {
      '/fight.json': { name: 'fight', pieces: [{ id: 'core', features: { destroyable: {} } }] },
      '/setup/war.json': { presets: ['scene', 'combat'] },
    };
    element.load = async (path) => files[path] && JSON.stringify(files[path]);
  });
  const codes = async (attributes, properties) => {
    await viewer.open({ src: 'fight.json', ...attributes }, properties);
    return viewer.element.evaluate(({ problems }) => problems.map(({ code }) => code));
  };
  assert.deepEqual(await codes({}, { presets: ['combat'] }), []);
  assert.deepEqual(await codes({ project: 'setup/war.json' }, { presets: [] }), []);
  assert.notDeepEqual(await codes({ project: null }), []);
  assert.deepEqual(
    viewer.fetched.filter((path) => path.includes('fight')),
    [],
  );
});

/** A square with a picture on it. */
function writeSign(folder, name, image, texture) {
  const uri = (bytes) =>
    `data:application/octet-stream;base64,${Buffer.from(bytes).toString('base64')}`;
  const corners = new Float32Array([0, 0, 0, 2, 0, 0, 0, 2, 0, 2, 2, 0, 0, 1, 1, 1, 0, 0, 1, 0]);
  folder.write(`kit/${name}.gltf`, {
    asset: { version: '2.0' },
    extensionsRequired: Object.keys(texture.extensions ?? {}),
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [
      { primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, material: 0, mode: 5 }] },
    ],
    materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 }, metallicFactor: 0 } }],
    textures: [texture],
    images: [{ uri: uri(image) }],
    accessors: ['VEC3', 'VEC2'].map((type, i) => ({
      bufferView: 0,
      byteOffset: 48 * i,
      componentType: 5126,
      type,
      count: 4,
    })),
    bufferViews: [{ buffer: 0, byteLength: 80 }],
    buffers: [{ byteLength: 80, uri: uri(corners.buffer) }],
  });
}

function writePackedKit(folder) {
  cpSync(data('gltf/Meshopt/ship-pirate-large-meshopt.glb'), folder.path('kit/ship.glb'));
  cpSync(data('gltf/RiggedSimple/glTF-Draco'), folder.path('kit'), { recursive: true });
  const image = (name) => readFileSync(source('tests/kit/images', name));
  writeSign(folder, 'sign', image('six.webp'), { extensions: { EXT_texture_webp: { source: 0 } } });
  // It says that it is upside down, which glTF ignores.
  const exif = 'ffd8 ffe10022 457869660000 4d4d002a00000008 0001 011200030000000100030000 00000000';
  const start = Buffer.from(exif.replaceAll(' ', ''), 'hex');
  writeSign(folder, 'photo', Buffer.concat([start, image('red-over-blue.jpg').subarray(2)]), {
    source: 0,
  });
  writeListing(folder, 'kit');
}

checkWithData('packed models fetch their decoders, and show', async (folder, context) => {
  writePackedKit(folder);
  const pieces = [
    { id: 'sign', mesh: 'sign', scale: 3 },
    { id: 'ship', mesh: 'ship', at: [12, 0, 0] },
    { id: 'pipe', mesh: 'RiggedSimple', at: [-3, 0, 3] },
    { id: 'photo', mesh: 'photo', at: [0, 0, 8], scale: 3 },
  ];
  const viewer = await openViewer(folder, context);
  const decoders = () =>
    ['images', 'meshopt', 'draco'].filter((name) =>
      viewer.fetched.some((path) => path.endsWith(`/${name}.js`)),
    );
  for (const count of [1, 2, 4]) {
    folder.write('packed.json', levelText(pieces.slice(0, count)));
    await viewer.open({ src: '/files/packed.json' });
    assert.deepEqual(await viewer.element.evaluate(({ problems }) => problems), []);
    assert.deepEqual(decoders(), ['images', 'meshopt', 'draco'].slice(0, count));
  }
  const native = await renderNatively(folder, 'packed.json');
  assert(difference(await viewer.picture(), native) < 0.005);
  await folder.run(['pack', 'packed.json', '-o', 'world.json']);
  await viewer.open({ src: '/files/world.json' });
  assert(difference(await viewer.picture(), native) < 0.005);

  await viewer.page.reload();
  await viewer.page.route('**/decoders/*', (route) => route.abort());
  await viewer.open({ src: '/files/packed.json' });
  await viewer.shows(/has not got the (meshopt|Draco) decoder/);
});

checkWithData('the editor gets decoders while it runs', async (folder, context) => {
  writePackedKit(folder);
  folder.write('level.json', levelText([]));
  const viewer = await openViewer(folder, context, { viewport: { width: 880, height: 560 } });
  await viewer.page.evaluate(async () => {
    await import('/ensemble/editor.js');
    document.body.innerHTML = '<ensemble-editor src="/files/level.json"></ensemble-editor>';
  });
  await viewer.event('ready');
  const editor = driveEditor(viewer.page);
  await editor.until('the palette', () => editor.has('Palette/sign'));
  for (const [i, name] of ['RiggedSimple', 'sign'].entries()) {
    await editor.click(`Palette/${name}`);
    await editor.click(editor.pixel([-4 * i, 0, 0]));
    await editor.key('Escape');
  }
  await editor.click('Problems/Restore');
  const hasFetched = (name) => viewer.fetched.some((path) => path.endsWith(name));
  await editor.until(
    'both to be read again',
    () => hasFetched('draco_decoder.wasm') && hasFetched('images.js') && editor.has('No problems.'),
  );
  assert(editor.labels('row', 'Outliner').some((label) => label.startsWith('sign-')));
});

async function startRelay(folder, context) {
  const box = (entityId, position, scale, more) => ({
    entityId,
    mesh: 'box',
    position,
    scale,
    ...more,
  });
  const key = { hideWithItem: 'key', interaction: { action: 'take-item', item: 'key' } };
  const objects = [
    box('floor', [0, -0.5, 0], [400, 1, 400], { collider: true }),
    box('key', [0.6, 1, -0.8], [0.2, 0.2, 0.2], key),
  ];
  const places = [{ id: 'hall', spawn: [0, 0, 0], objects }];
  folder.write('world.json', { format: 2, id: 'hall', revision: 0, start: 'hall', places });
  const args = ['relay', 'world.json', '--store', 'rooms', '--port', '0', '--token', 'sesame'];
  const relay = spawn(PROGRAM, args, {
    cwd: folder.root,
    env: folder.env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  context.after(() => relay.kill('SIGKILL'));
  const [line] = await once(relay.stdout, 'data');
  return `ws://${/on (\S+)\n/.exec(line)[1]}/rooms/team`;
}

check('two pages share a room with a native client', async (folder, context) => {
  const room = await startRelay(folder, context);
  const src = '/files/world.json';
  const [ana, ben] = [await openViewer(folder, context), await openViewer(folder, context)];
  await ana.set({ src, room, name: 'Ana', token: 'barley' });
  assert.match((await ana.event('error')).message, /token/);
  await ana.open({ token: 'sesame' });
  await ana.shows('team · 1 player · host');
  await ben.open({ src, room, name: MARKUP, token: 'sesame' });
  const flags = ['--join', room, '--name', 'Cy', '--token', 'sesame'];
  const cy = await openWindow(folder, context, PROGRAM, ['play', 'world.json', ...flags], {
    width: 320,
    height: 240,
  });
  const cySees = (label, text) =>
    cy.until(text, () => cy.all(label).some(({ value }) => value === text));
  await cySees('Company', 'team · 3 players');
  for (const [viewer, others] of [
    [ana, [MARKUP, 'Cy']],
    [ben, ['Ana', 'Cy']],
  ]) {
    await viewer.shows(/^team · 3 players/);
    assert.deepEqual(
      await viewer.element.evaluate(({ roomStatus }) => roomStatus.peers.sort()),
      others,
    );
    await viewer.shows('E · Take key');
  }

  // Ana, who as the host grants it, is scrolled out of sight meanwhile.
  await ana.element.evaluate((element) => (element.style.marginTop = '2000px'));
  await ben.element.evaluate((element) => element.screen.focus());
  await ben.page.keyboard.press('e');
  await ben.shows('key');
  await ana.until('the key to go', ({ walk }) => walk.prompt === '' && walk.items.length === 0);
  await cy.until('the key to go', () => cy.state().app.walk.prompt === '');
  await ana.element.evaluate((element) => (element.style.marginTop = '0'));

  await ben.hold('w', 'a walk', ({ walk }) => walk.position[2] < -2);
  await cySees('Name', MARKUP);
  await ana.element.locator('.name', { hasText: MARKUP }).waitFor();
  assert(!(await hasMarkup(ana)));

  // A reload brings the same player back.
  await ben.page.reload();
  await ben.open({ src, room, name: MARKUP, token: 'sesame' });
  await ben.shows('key');
  await ben.element.evaluate((element) => element.remove());
  await cySees('Company', 'team · 2 players');
});
