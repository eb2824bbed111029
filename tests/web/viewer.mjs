// Opens and drives <ensemble-view>.
import { statSync } from 'node:fs';
import { relative } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { decode } from '../e2e/pictures.mjs';
import { assert, filesBelow } from '../e2e/support.mjs';
import { html, openPage, serve } from './browser.mjs';

export const [WIDTH, HEIGHT] = [320, 240];
const PATIENCE_MS = 90_000;

/** Lets a site list a folder of the scratch folder. */
export function writeListing(folder, name) {
  const sizes = filesBelow(folder.path(name)).map((path) => [
    relative(folder.path(name), path),
    statSync(path).size,
  ]);
  folder.write(`${name}/ensemble.files.json`, { files: Object.fromEntries(sizes) });
}

export async function renderNatively(folder, file, ...options) {
  await folder.run([
    'render',
    file,
    '-o',
    'native.png',
    '--size',
    `${WIDTH}x${HEIGHT}`,
    ...options,
  ]);
  return decode(folder.bytes('native.png'));
}

/** The share of pixels in which some channel differs by more than two drivers would. */
export function difference(a, b) {
  assert.deepEqual([a.width, a.height], [b.width, b.height]);
  let count = 0;
  for (let y = 0; y < a.height; y++) {
    for (let x = 0; x < a.width; x++)
      count += Number(a.at(x, y).some((value, i) => Math.abs(value - b.at(x, y)[i]) > 16));
  }
  return count / (a.width * a.height);
}

export class Viewer {
  /** The paths that the page has asked for. */
  fetched = [];

  constructor(page) {
    this.page = page;
    this.element = page.locator('ensemble-view');
    page.on('request', (request) => this.fetched.push(new URL(request.url()).pathname));
  }

  /** Sets attributes, or removes those that are null, and properties. */
  set(attributes, properties = {}) {
    return this.element.evaluate(
      (element, [given, more]) => {
        window.events = [];
        Object.assign(element, more);
        for (const [name, value] of Object.entries(given)) {
          if (value === null) element.removeAttribute(name);
          else element.setAttribute(name, value);
        }
      },
      [attributes, properties],
    );
  }

  /** The first of that type since `set`. */
  event(type) {
    return this.until(`"${type}"`, async () => {
      const events = await this.page.evaluate(() => window.events);
      if (type !== 'error')
        assert.equal(events.find((event) => event.type === 'error')?.message, undefined);
      return events.find((event) => event.type === type);
    });
  }

  async open(attributes, properties) {
    await this.set(attributes, properties);
    await this.event('ready');
  }

  state() {
    return this.page.evaluate(
      () => document.querySelector('ensemble-view')?.screen?.describe() ?? {},
    );
  }

  async until(what, condition) {
    for (const deadline = Date.now() + PATIENCE_MS; ; await pause(30)) {
      assert.deepEqual(this.page.errors, []);
      const result = await condition(await this.state());
      if (result) return result;
      assert(Date.now() < deadline, `gave up waiting for ${what}`);
    }
  }

  /** The state of an orbit, once it has taken all its input and has been drawn finely. */
  async rest() {
    await this.page.evaluate(
      () => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))),
    );
    return this.until('a still picture', (state) => state.isFine && state);
  }

  async picture() {
    await this.rest();
    const { width, height, text } = await this.element.evaluate(({ screen: { canvas } }) => {
      const context = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
      context.drawImage(canvas, 0, 0);
      const { data } = context.getImageData(0, 0, canvas.width, canvas.height);
      return {
        width: canvas.width,
        height: canvas.height,
        text: btoa(Array.from(data, (byte) => String.fromCharCode(byte)).join('')),
      };
    });
    const rgba = Buffer.from(text, 'base64');
    return {
      width,
      height,
      rgba,
      at: (x, y) => [...rgba.subarray(4 * (y * width + x), 4 * (y * width + x) + 3)],
    };
  }

  shows(text) {
    return this.element
      .getByText(text, { exact: typeof text === 'string' })
      .first()
      .waitFor();
  }

  async hold(key, what, condition) {
    await this.page.keyboard.down(key);
    await this.until(what, condition);
    await this.page.keyboard.up(key);
  }
}

/** A page with an empty viewer, whose orbits stand still. The folder is at /files/. */
export async function openViewer(folder, context, { routes, ...options } = {}) {
  const body = html(
    '<script type="module" src="/ensemble/view.js"></script><ensemble-view></ensemble-view>',
  );
  const origin = await serve({ '/files/': folder.root, '/': body, ...routes });
  const page = await openPage({
    viewport: { width: WIDTH, height: HEIGHT },
    reducedMotion: 'reduce',
    ...options,
  });
  context.after(() => page.context().close());
  await page.addInitScript(() => {
    window.events = [];
    for (const type of ['ready', 'error', 'problems', 'room']) {
      document.addEventListener(
        type,
        ({ detail, message }) => window.events.push({ type, detail, message }),
        true,
      );
    }
  });
  const viewer = new Viewer(page);
  await page.goto(origin);
  return viewer;
}
