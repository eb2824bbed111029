// Drives a program's window as a user would: real X events from xdotool, on an Xvfb of its own.
//
//     const window = await openWindow(folder, context, PROGRAM, ['edit', 'level.json']);
//     await window.click('Inspector/Position/X');
//     await window.type('2.5\n');
//     assert.equal(await window.value('Position/X'), 2.5);
//
// A place is a widget's query, as for ens_ui_find, or a point {x, y} in the window's pixels. Each
// action resolves once the program has handled all of it and has settled. To know that, it ends
// with a press of Pause, which the window counts in the file that ENSEMBLE_WIDGETS names.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { promisify } from 'node:util';
import { assert } from './support.mjs';

const PATIENCE_MS = 90_000;
const DOUBLE_CLICK_MS = 500;
const BUTTONS = { primary: '1', middle: '2', secondary: '3' };

// Kinds that a query means only where no control has that label.
const LAYERS = ['panel', 'dialog', 'popup']; // from back to front
const PASSIVE = ['label', 'heading', 'property', 'group', 'scroll', 'tooltip', 'drag', ...LAYERS];

/** A child that keeps what it prints, and is killed when the test ends. */
class Child {
  stdout = '';
  stderr = '';

  constructor(context, program, args, options) {
    this.process = spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
    for (const stream of ['stdout', 'stderr']) {
      this.process[stream].setEncoding('utf8').on('data', (text) => (this[stream] += text));
    }
    this.ended = once(this.process, 'close').then(
      ([status, signal]) => (this.end = signal ?? status),
      (error) => (this.end = error.message),
    );
    context.after(() => this.kill(options.killSignal));
  }

  /** Resolves to its exit status, or to the name of the signal that ended it. */
  kill(signal = 'SIGKILL') {
    if (this.end === undefined) this.process.kill(signal);
    return this.ended;
  }

  /** Resolves to the first result of `condition` that is truthy. */
  async until(what, condition) {
    for (const deadline = Date.now() + PATIENCE_MS; ; await pause(10)) {
      const hadEnded = this.end !== undefined;
      const result = await condition();
      if (result) return result;
      assert(!hadEnded, `it ended with ${this.end} before ${what}\n${this.stderr}`);
      assert(Date.now() < deadline, `gave up waiting for ${what}\n${this.stderr}`);
    }
  }
}

/**
 * Starts a display and the program, in `folder`, and resolves once its window takes input.
 * Options: `width` and `height` of the display, `scale`, `isAnimated` from the start, and `env` for
 * further variables.
 */
export async function openWindow(folder, context, program, args = [], options = {}) {
  const { width = 1280, height = 720, scale = 1 } = options;
  // Away from `folder`, which the program may be watching.
  const scratch = mkdtempSync(join(tmpdir(), 'ensemble-window-'));
  const flags = ['-displayfd', '1', '-screen', '0', `${width}x${height}x24`, '-fbdir', scratch];
  const quiet = ['-nolisten', 'tcp', '-nocursor', '-noreset', '-r'];
  const display = new Child(context, 'Xvfb', [...flags, ...quiet], { killSignal: 'SIGTERM' });
  let env = folder.env;
  try {
    await display.until('a display', () => display.stdout.endsWith('\n'));
    env = {
      ...env,
      DISPLAY: `:${display.stdout.trim()}`,
      SDL_VIDEODRIVER: 'x11',
      XMODIFIERS: '@im=none',
      DBUS_SESSION_BUS_ADDRESS: 'disabled:',
      XDG_CONFIG_HOME: folder.path('.config'),
      XDG_STATE_HOME: folder.path('.state'),
      XDG_DATA_HOME: folder.path('.data'),
      ENSEMBLE_WIDGETS: join(scratch, 'widgets.json'),
      ENSEMBLE_SCALE: String(scale),
      // SDL unloads Mesa and D-Bus with their memory still allocated.
      ASAN_OPTIONS: `${env.ASAN_OPTIONS ?? ''}:detect_leaks=0`,
      ...options.env,
    };
    const window = new Window(context, program, args, { cwd: folder.root, env });
    window.isAnimated = options.isAnimated ?? false;
    await window.attach({ width, height, file: join(scratch, 'Xvfb_screen0') });
    return window;
  } finally {
    context.after(() => rmSync(scratch, { recursive: true, force: true }));
  }
}

function matches(widget, query) {
  if (query === widget.label) return true;
  if (!query.endsWith(`/${widget.label}`)) return false;
  const wanted = query.slice(0, -widget.label.length - 1).split('/');
  for (const name of (widget.path ?? '').split('/')) if (name === wanted[0]) wanted.shift();
  return wanted.length === 0;
}

/** Those that the query means, the best first, each with its middle as `x` and `y`. */
export function findWidgets(widgets, query) {
  const layers = widgets.filter(({ kind }) => LAYERS.includes(kind));
  const depth = ({ path = '' }) =>
    LAYERS.indexOf(layers.findLast(({ label }) => `${path}/`.startsWith(`${label}/`))?.kind);
  return widgets
    .filter((widget) => query === undefined || matches(widget, query))
    .sort((a, b) => PASSIVE.includes(a.kind) - PASSIVE.includes(b.kind) || depth(b) - depth(a))
    .map((widget) => {
      const [left, top, width, height] = widget.rect;
      return { ...widget, x: left + width / 2, y: top + height / 2 };
    });
}

/** xdotool's words for `commands` while keys such as "ctrl+shift" are held. */
const holding = (keys, commands) =>
  keys ? ['keydown', keys, ...commands, 'keyup', keys] : commands;

class Window extends Child {
  /** Set it while the program animates, and so never settles. */
  isAnimated = false;

  #env;
  #screen;
  #id;
  #corner = { x: 0, y: 0 };
  #marks = 0;
  #presses = [];

  constructor(context, program, args, options) {
    super(context, program, args, options);
    this.#env = options.env;
  }

  async attach(screen) {
    this.#screen = screen;
    await this.until('its first frame', () => existsSync(this.#env.ENSEMBLE_WIDGETS));
    const search = ['search', '--sync', '--onlyvisible', '--pid', this.process.pid];
    this.#id = (await this.run('xdotool', search)).split('\n')[0];
    // With no window manager, nothing else gives it the focus.
    await this.run('xdotool', ['windowfocus', '--sync', this.#id]);
    const geometry = await this.run('xdotool', ['getwindowgeometry', this.#id]);
    const [x, y] = geometry.match(/Position: (-?\d+),(-?\d+)/).slice(1).map(Number);
    this.#corner = { x, y };
    await this.settle();
  }

  /** Runs another program on this display, and resolves to its output. */
  async run(program, args) {
    const options = { env: { ...this.#env, LC_ALL: 'C.UTF-8' }, timeout: PATIENCE_MS };
    return (await promisify(execFile)(program, args.map(String), options)).stdout;
  }

  // ---- Looking ----

  /** The counters `frames`, `drawn` and `events`; `cursor`, `width`, `height`; and the `app`'s. */
  state() {
    return JSON.parse(readFileSync(this.#env.ENSEMBLE_WIDGETS, 'utf8'));
  }

  /** Of those in view. */
  all(query) {
    const { widgets = [] } = this.state().app;
    return findWidgets(widgets, query);
  }

  has(query) {
    return this.all(query).length > 0;
  }

  /** Waits for it to show. */
  async find(query) {
    try {
      return await this.until(`"${query}"`, () => this.all(query)[0]);
    } catch (error) {
      const shown = this.all().map((widget) => `${widget.path}/${widget.label}`);
      throw new Error(`${error.message}\nThese are shown:\n${shown.join('\n')}`, { cause: error });
    }
  }

  async value(query) {
    return (await this.find(query)).value;
  }

  /** The point at these parts of a widget's width and height. */
  async pointIn(query, across, down) {
    const [left, top, width, height] = (await this.find(query)).rect;
    return { x: left + across * width, y: top + down * height };
  }

  async title() {
    return (await this.run('xdotool', ['getwindowname', this.#id])).trimEnd();
  }

  /** A picture as in pictures.mjs, which can also `encode` it. Xvfb's file ends with the pixels. */
  screenshot() {
    const screen = this.#screen;
    const pixels = readFileSync(screen.file).subarray(-4 * screen.width * screen.height);
    const at = (x, y) => {
      const [column, row] = [Math.floor(x) + this.#corner.x, Math.floor(y) + this.#corner.y];
      const start = 4 * (row * screen.width + column);
      return [pixels[start + 2], pixels[start + 1], pixels[start]];
    };
    const { width, height } = this.state();
    return { width, height, at };
  }

  // ---- Acting ----

  /** Resolves once all input so far has been handled, and the program asks for no more frames. */
  settle() {
    return this.xdotool();
  }

  /** Any chain of xdotool's commands, and then the same wait. */
  async xdotool(...commands) {
    const marks = ++this.#marks;
    await this.run('xdotool', [...commands, 'key', '--delay', '0', 'Pause']);
    await this.until('the end of its input', () => {
      const state = this.state();
      return this.end === 0 || (state.marks >= marks && (state.settled || this.isAnimated));
    });
  }

  async resize(width, height) {
    await this.xdotool('windowsize', '--sync', this.#id, width, height);
  }

  async #pointOf(place) {
    const { x, y } = typeof place === 'string' ? await this.find(place) : place;
    return { x: Math.floor(x), y: Math.floor(y) };
  }

  #moveTo({ x, y }) {
    const [column, row] = [x + this.#corner.x, y + this.#corner.y].map((n) => Math.max(n, 0));
    return ['mousemove', Math.floor(column), Math.floor(row)];
  }

  /** Lets enough time pass that a press here is not the second half of a double click. */
  async #approach(place) {
    const point = await this.#pointOf(place);
    // Not only the last one: the viewport never sees a press on a dialog.
    const last = this.#presses.findLast(({ x, y }) => Math.hypot(point.x - x, point.y - y) < 16);
    if (last) await pause(Math.max(0, last.time + DOUBLE_CLICK_MS - Date.now()));
    return point;
  }

  async hover(place) {
    await this.xdotool(...this.#moveTo(await this.#pointOf(place)));
  }

  /** Options, here and below: `button` ("primary", "secondary" or "middle") and `keys` to hold. */
  async click(place, { button = 'primary', keys = '', times = 1 } = {}) {
    const point = await this.#approach(place);
    const clicks = Array(times).fill(['mousedown', BUTTONS[button], 'mouseup', BUTTONS[button]]);
    await this.xdotool(...this.#moveTo(point), ...holding(keys, clicks.flat()));
    this.#presses.push({ ...point, time: Date.now() });
  }

  doubleClick(place, options) {
    return this.click(place, { ...options, times: 2 });
  }

  async press(place, { button = 'primary' } = {}) {
    const point = await this.#approach(place);
    await this.xdotool(...this.#moveTo(point), 'mousedown', BUTTONS[button]);
    this.#presses.push({ ...point, time: Date.now() });
    return point;
  }

  release({ button = 'primary' } = {}) {
    return this.xdotool('mouseup', BUTTONS[button]);
  }

  /** To a place, or by {dx, dy}. The program gets a frame for each of the `steps`. */
  async drag(from, to, { button = 'primary', keys = '', steps = 3 } = {}) {
    if (keys) await this.xdotool('keydown', keys);
    const start = await this.press(from, { button });
    const isStep = typeof to === 'object' && ('dx' in to || 'dy' in to);
    const end = await this.#pointOf(
      isStep ? { x: start.x + (to.dx ?? 0), y: start.y + (to.dy ?? 0) } : to,
    );
    for (let step = 1; step <= steps; step++) {
      const along = (axis) => start[axis] + ((end[axis] - start[axis]) * step) / steps;
      await this.hover({ x: along('x'), y: along('y') });
    }
    await this.release({ button });
    if (keys) await this.xdotool('keyup', keys);
  }

  /** Positive notches are away from the user, which scrolls up. */
  async wheel(place, notches, { keys = '' } = {}) {
    const turn = ['click', '--repeat', Math.abs(notches), '--delay', 1, notches > 0 ? 4 : 5];
    await this.xdotool(...this.#moveTo(await this.#pointOf(place)), ...holding(keys, turn));
  }

  /** Each by its X name, such as "ctrl+s", "Return" or "F2". */
  key(...keys) {
    return this.xdotool(...keys.flatMap((key) => ['key', key]));
  }

  /** "\n" is Enter. For characters that a US keyboard lacks, first `run` setxkbmap. */
  async type(text) {
    await this.run('xdotool', ['type', '--delay', 2, '--', text.replaceAll('\n', '\r')]);
    await this.settle();
  }

  /** Replaces a field's text, and commits it. */
  async fill(place, text) {
    await this.click(place);
    await this.key('ctrl+a');
    await this.type(`${text}\n`);
  }
}
