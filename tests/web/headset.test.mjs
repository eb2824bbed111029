// <ensemble-editor> in a headset that iwer emulates.
/* global IWER */
import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import {
  add,
  assertNear,
  byId,
  crate,
  levelText,
  minus,
  parseLevel,
  times,
  turnAbout,
  writeKit,
} from '../e2e/editor.mjs';
import { assert, check } from '../e2e/support.mjs';
import { findWidgets } from '../e2e/window.mjs';
import { EDITOR_PAGE, openPage, serve } from './browser.mjs';
import { driveEditor } from './canvas.mjs';

const [WIDTH, HEIGHT] = [480, 240];
const HEAD = [0, 1.6, 0];
const RIGHT_HAND = [0.2, 1.3, -0.25];
const EYE_SPAN = 0.064;
const YARD = levelText([crate('a', [0, 0, 0]), crate('b', [-6, 0, -6])]);

/** Runs in the page. A frame comes only when the test steps, so a slow machine misses nothing. */
function installHeadset([head, eyeSpan]) {
  const device = (window.device = new IWER.XRDevice(IWER.metaQuest3, {
    stereoEnabled: true,
    ipd: eyeSpan,
  }));
  device.installRuntime({ forceInstall: true });
  device.position.set(...head);
  device.controllers.left.position.set(-0.25, 1.15, -0.45);
  const { requestAnimationFrame } = window;
  const isDevices = (frame) => frame.name === 'onDeviceFrame';
  window.requestAnimationFrame = (frame) => {
    if (!device.activeSession || !isDevices(frame)) return requestAnimationFrame(frame);
    window.step = frame;
    return -1;
  };
}

const heading = ([, y, , w]) => (360 * Math.atan2(y, w)) / Math.PI;

/** A quaternion that points -Z along `way`, and is rolled clockwise. */
function pointing([x, y, z], clockwise = 0) {
  const halves = [
    Math.atan2(-x, -z),
    Math.atan2(y, Math.hypot(x, z)),
    (-clockwise * Math.PI) / 180,
  ].map((angle) => angle / 2);
  const [[sy, sx, sz], [cy, cx, cz]] = [halves.map(Math.sin), halves.map(Math.cos)];
  return [
    cy * sx * cz + sy * cx * sz,
    sy * cx * cz - cy * sx * sz,
    cy * cx * sz - sy * sx * cz,
    cy * cx * cz + sy * sx * sz,
  ];
}

class Wearer {
  /** What the editor last described. */
  seen = {};

  constructor(editor) {
    this.editor = editor;
    this.page = editor.page;
  }

  /** Runs `change` in the page, and then a frame. */
  async step(change = () => {}, argument = null) {
    await this.page.evaluate(change, argument);
    this.seen = await this.editor.element.evaluate(
      (element) => (window.step(), element.screen.describe()),
    );
    assert.deepEqual(this.page.errors, []);
  }

  async enter() {
    await this.page.evaluate(() => delete window.step);
    await this.page.getByText('Enter VR').click();
    await this.page.waitForFunction(() => window.device.activeSession && window.step, null, {
      polling: 20,
    });
    await this.step();
    await this.until('the headset', () => this.seen.room?.worn);
  }

  async until(what, condition) {
    for (let frames = 0; !condition(); frames++) {
      assert(frames < 200, `gave up waiting for ${what}`);
      await this.step();
    }
  }

  inRoom(point) {
    const { at, rotation, scale } = this.seen.room;
    return times(turnAbout(1, -heading(rotation), minus(point, at)), 1 / scale);
  }

  aim(place, clockwise, from = RIGHT_HAND) {
    return this.step(
      ([at, turn]) => {
        window.device.controllers.right.position.set(...at);
        window.device.controllers.right.quaternion.set(...turn);
      },
      [from, pointing(minus(place, from), clockwise)],
    );
  }

  hold(hand, button, value) {
    return this.step(
      ([side, id, to]) => window.device.controllers[side].updateButtonValue(id, to),
      [hand, button, value],
    );
  }

  async tap(hand, button) {
    await this.hold(hand, button, 1);
    await this.hold(hand, button, 0);
  }

  lean(y) {
    return this.step((to) => window.device.controllers.right.updateAxes('thumbstick', 0, to), y);
  }

  find(query) {
    const [widget] = findWidgets(this.seen.widgets, query);
    assert(widget, `no board shows "${query}"`);
    return widget;
  }

  async click(query) {
    await this.aim(this.find(query).at);
    await this.tap('right', 'trigger');
  }

  /** The layer's pixels, from the bottom row on. */
  pixels() {
    return this.editor.element.evaluate(
      ({ screen: { gl } }, [width, height]) => {
        const bytes = new Uint8Array(4 * width * height);
        gl.bindFramebuffer(gl.FRAMEBUFFER, window.ownFramebuffer ?? null);
        gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
        return [...bytes];
      },
      [WIDTH, HEIGHT],
    );
  }
}

/** The piece "a" must span just the columns that its corners project to, in each eye. */
async function checkEyes(wearer, shift) {
  const gaze = minus(wearer.inRoom([0, 0.5, 0]), HEAD);
  const [turn, dip] = [
    Math.atan2(-gaze[0], -gaze[2]),
    Math.atan2(gaze[1], Math.hypot(gaze[0], gaze[2])),
  ].map((angle) => (angle * 180) / Math.PI);
  await wearer.step((to) => window.device.quaternion.set(...to), pointing(gaze));
  const pixels = await wearer.pixels();
  const half = WIDTH / 4;
  const spans = [0, 1].map((eye) => {
    const columns = [0, 1, 2, 3, 4, 5, 6, 7].map((i) => {
      const corner = wearer.inRoom([(i & 1) - 0.5, (i >> 1) & 1, (i >> 2) - 0.5]);
      const [x, , z] = turnAbout(0, -dip, turnAbout(1, -turn, minus(corner, HEAD)));
      return half * (1 + (x - (eye - 0.5) * EYE_SPAN) / -z - shift * (2 * eye - 1));
    });
    const expected = [Math.min(...columns), Math.max(...columns)];
    const isLit = (x) =>
      Array.from(
        { length: 61 },
        (_, i) => pixels[4 * ((HEIGHT / 2 - 30 + i) * WIDTH + 2 * half * eye + x) + 1],
      ).filter((green) => green > 95).length > 7;
    const lit = Array.from({ length: 2 * half }, (_, x) => x).filter(
      (x) => x > expected[0] - 8 && x < expected[1] + 8 && isLit(x),
    );
    assertNear([lit[0], lit.at(-1) + 1], expected, 3);
    return lit[0] + shift * half * (2 * eye - 1);
  });
  assert(spans[0] - spans[1] >= 6, `the eyes see it at ${spans}`);
}

/** Runs in the page: a layer with a framebuffer, and lenses that lean outward, as on real ones. */
function imitateHardware({ screen: { gl } }, [width, height, shift]) {
  const colors = gl.createRenderbuffer();
  gl.bindRenderbuffer(gl.RENDERBUFFER, colors);
  gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA8, width, height);
  gl.bindFramebuffer(gl.FRAMEBUFFER, (window.ownFramebuffer = gl.createFramebuffer()));
  gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, colors);
  Object.defineProperty(window.XRWebGLLayer.prototype, 'framebuffer', {
    get: () => window.ownFramebuffer,
  });
  const { get } = Object.getOwnPropertyDescriptor(window.XRView.prototype, 'projectionMatrix');
  Object.defineProperty(window.XRView.prototype, 'projectionMatrix', {
    get() {
      return Object.assign(get.call(this).slice(), { 8: this.eye === 'left' ? -shift : shift });
    },
  });
}

async function editTheYard(wearer) {
  const isGrabbing = () => wearer.seen.widgets.some(({ label }) => label.includes('Twist'));
  await wearer.click('Palette/crane');
  await wearer.aim(wearer.inRoom([-3, 0, -1]));
  await wearer.tap('right', 'trigger');
  await wearer.tap('right', 'b-button');

  const top = wearer.inRoom([0, 1, 0]);
  const step = minus(wearer.inRoom([2, 1, 0]), top);
  await wearer.aim(top);
  await wearer.hold('right', 'squeeze', 1);
  await wearer.until('a grab', isGrabbing);
  await wearer.aim(add(top, step), 90, add(RIGHT_HAND, step));
  await wearer.hold('right', 'squeeze', 0);

  for (const [field, key] of [
    ['Position/Z', '3'],
    ['Position/Y', '7'],
  ]) {
    for (const query of [`Inspector/${field}`, `Keyboard/${key}`, 'Keyboard/Enter'])
      await wearer.click(query);
    assert.equal(wearer.find(`Inspector/${field}`).value, Number(key));
  }
  await wearer.tap('left', 'x-button');

  // The headset's own menu comes up in the middle of a grab, which must then write nothing.
  await wearer.aim(wearer.inRoom([-3, 1, -1]));
  await wearer.hold('right', 'squeeze', 1);
  await wearer.until('a grab', isGrabbing);
  await wearer.aim(wearer.inRoom([-5, 1, -1]));
  await wearer.step(() => window.device.updateVisibilityState('visible-blurred'));
  await wearer.step(() => window.device.updateVisibilityState('visible'));
  await wearer.hold('right', 'squeeze', 0);

  await wearer.aim(wearer.inRoom([-3, 0, 3]), 0, wearer.inRoom([-3, 2, 3]));
  await wearer.lean(-1);
  await wearer.lean(0);
  assert.equal(wearer.seen.room.scale, 1);
  assertNear(wearer.seen.room.at, [-3, 0, 3], 0.01);
  await wearer.click('Wrist/Save');
}

check('a level is edited in a headset', async (folder, context) => {
  writeKit(folder);
  folder.write('level.json', YARD);
  const sizes = Object.fromEntries(
    ['crate.glb', 'crane.glb'].map((name) => [name, folder.bytes(`kit/${name}`).length]),
  );
  folder.write('kit/ensemble.files.json', { files: sizes });
  const origin = await serve({
    '/yard/': folder.root,
    '/': EDITOR_PAGE,
  });
  const page = await openPage({ viewport: { width: WIDTH, height: HEIGHT } });
  page.on(
    'console',
    (message) => /GL_INVALID|WebGL: /.test(message.text()) && page.errors.push(message.text()),
  );
  await page.goto(origin);
  await page.exposeFunction('store', (bytes) =>
    writeFileSync(folder.path('level.json'), Buffer.from(bytes)),
  );
  const editor = driveEditor(page);
  const wearer = new Wearer(editor);
  const button = page.getByText('Enter VR');
  const addEditor = () =>
    page.evaluate(() => {
      const element = document.createElement('ensemble-editor');
      element.save = (path, bytes) =>
        window.isFull ? Promise.reject(new Error('no room')) : window.store([...bytes]);
      element.setAttribute('src', '/yard/level.json');
      window.saved = new Promise((done) => element.addEventListener('saved', () => done()));
      document.body.replaceChildren(element);
    });

  await page.evaluate(() => document.body.append(document.createElement('ensemble-editor')));
  assert.equal(
    await page.evaluate(async () =>
      Boolean(await navigator.xr?.isSessionSupported('immersive-vr')),
    ),
    false,
  );
  assert(await button.isHidden());
  await page.addScriptTag({ path: resolve('node_modules/iwer/build/iwer.js') });
  await page.evaluate(installHeadset, [HEAD, EYE_SPAN]);
  await addEditor();
  const windowsLens = async () =>
    (await editor.until('the window', () => editor.all('Viewport/Lens')[0])).value;
  const lens = await windowsLens();

  await context.test('each eye sees from its own place', async () => {
    await wearer.enter();
    await checkEyes(wearer, 0);
  });

  await context.test('place, grab, type, undo, teleport and save', async () => {
    await editTheYard(wearer);
    await page.evaluate(() => window.saved);
    const { a, 'crane-tag': crane } = byId(parseLevel(folder.text('level.json')).pieces);
    assert.deepEqual(
      [crane.at, a.at, a.rot],
      [
        [-3, 0, -1],
        [2, 0, 3],
        [0, -90, 0],
      ],
    );
    assert(folder.text('level.json').startsWith('// Mind the gap.'));
  });

  await context.test('a save that fails brings the window back, as it was, to say so', async () => {
    await page.evaluate(() => (window.isFull = true));
    for (let i = 0; i < 2; i++) await wearer.tap('left', 'x-button');
    await wearer.click('Wrist/Save');
    await page.getByText('level.json was not saved: no room').waitFor();
    await page.waitForFunction(() => !window.device.activeSession, null, { polling: 20 });
    assert.equal(await windowsLens(), lens);
  });

  await context.test('a layer with a framebuffer of its own, and off-centre lenses', async () => {
    const shift = 0.25;
    await editor.element.evaluate(imitateHardware, [WIDTH, HEIGHT, shift]);
    await page.evaluate(() => window.device.quaternion.set(0, 0, 0, 1));
    await wearer.enter();
    await wearer.tap('right', 'b-button');
    await wearer.aim([0, 0, 1]);
    await checkEyes(wearer, shift);
    await wearer.click('Wrist/Leave VR');
    await page.waitForFunction(() => !window.device.activeSession, null, { polling: 20 });
    assert.equal(await windowsLens(), lens);
  });
});
