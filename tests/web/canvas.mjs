// Drives an element's canvas with Chromium's own mouse and keyboard, through the same methods as
// ../e2e/window.mjs has. Each action resolves once the program has settled.
import { readFileSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { methods, smallLayout } from '../e2e/editor.mjs';
import { assert } from '../e2e/support.mjs';
import { findWidgets } from '../e2e/window.mjs';

const PATIENCE_MS = 90_000;
const DOUBLE_CLICK_MS = 500;
const KEY_NAMES = { ctrl: 'Control', shift: 'Shift', alt: 'Alt', Return: 'Enter' };

export class Canvas {
  #widgets = [];
  #lastPress = 0;

  /** The element fills the page. */
  constructor(page, tag) {
    this.page = page;
    this.element = page.locator(tag);
  }

  async settle() {
    await this.page.waitForFunction(
      (element) => element.screen?.isIdle,
      await this.element.elementHandle(),
    );
    this.#widgets =
      (await this.element.evaluate((element) => element.screen?.describe()))?.widgets ?? [];
    assert.deepEqual(this.page.errors, []);
  }

  async until(what, condition) {
    for (const deadline = Date.now() + PATIENCE_MS; ; await pause(20)) {
      await this.settle();
      const result = await condition();
      if (result) return result;
      assert(Date.now() < deadline, `gave up waiting for ${what}`);
    }
  }

  all(query) {
    return findWidgets(this.#widgets, query);
  }

  has(query) {
    return this.all(query).length > 0;
  }

  find(query) {
    return this.until(`"${query}"`, () => this.all(query)[0]);
  }

  async value(query) {
    return (await this.find(query)).value;
  }

  /** The canvas alone, as a PNG. */
  async picture() {
    const url = await this.element.evaluate((element) => element.screen.canvas.toDataURL());
    return Buffer.from(url.slice(url.indexOf(',')), 'base64');
  }

  /** Takes the WebGL context away, and gives it back. */
  async loseContext() {
    await this.element.evaluate(async ({ screen: { gl, canvas } }) => {
      const next = (type) =>
        new Promise((resolve) =>
          canvas.addEventListener(type, () => setTimeout(resolve), { once: true }),
        );
      const switches = gl.getExtension('WEBGL_lose_context');
      await Promise.all([next('webglcontextlost'), switches.loseContext()]);
      await Promise.all([next('webglcontextrestored'), switches.restoreContext()]);
    });
    await this.settle();
  }

  async hover(place) {
    const { x, y } = typeof place === 'string' ? await this.find(place) : place;
    await this.page.mouse.move(Math.floor(x), Math.floor(y));
    await this.settle();
  }

  async drag(from, to) {
    await this.hover(from);
    await pause(Math.max(0, this.#lastPress + DOUBLE_CLICK_MS - Date.now()));
    await this.page.mouse.down();
    this.#lastPress = Date.now();
    await this.settle();
    if (to) await this.hover(to);
    await this.page.mouse.up();
    await this.settle();
  }

  click(place) {
    return this.drag(place);
  }

  async key(...keys) {
    for (const key of keys)
      await this.page.keyboard.press(key.replace(/\w+/g, (name) => KEY_NAMES[name] ?? name));
    await this.settle();
  }

  async type(text) {
    await this.page.keyboard.type(text);
    await this.settle();
  }

  async fill(place, text) {
    await this.click(place);
    await this.key('ctrl+a');
    await this.type(`${text}\n`);
  }
}

/** With the methods of ../e2e/editor.mjs. */
export const driveEditor = (page) => Object.assign(new Canvas(page, 'ensemble-editor'), methods);

/** Gives the project with this key the layout that the desktop's tests have. */
export function storeSmallLayout(page, key, panels) {
  return page.evaluate(
    async ([project, text]) => {
      const { Shelf } = await import('/ensemble/lib/shelf.js');
      await new Shelf(project, 'state').put('/state/editor.json', new TextEncoder().encode(text));
    },
    [key, JSON.stringify(smallLayout(panels))],
  );
}

/** Runs `change` on the element, which is made if need be, and waits for what it opens. */
export async function opening(editor, change, argument) {
  const element = await editor.page.evaluateHandle(
    () => document.querySelector('ensemble-editor') ?? document.createElement('ensemble-editor'),
  );
  await element.evaluate(
    (it) => void (window.opened = new Promise((resolve) => it.addEventListener('ready', resolve))),
  );
  await element.evaluate(change, argument);
  await element.evaluate((it) => (it.isConnected || document.body.append(it), window.opened));
  await editor.settle();
}

export const addElement = (editor, attributes = '') =>
  editor.page.evaluate(
    (text) => (document.body.innerHTML = text),
    `<ensemble-editor ${attributes}></ensemble-editor>`,
  );

export const notice = (editor) => editor.page.getByRole('status');

/** Saves, where that is a download, and gives its text. */
export async function downloaded(editor) {
  const [download] = await Promise.all([
    editor.page.waitForEvent('download'),
    editor.key('ctrl+s'),
  ]);
  return readFileSync(await download.path(), 'utf8');
}
