/** One file in the viewer: its program and its screen, through every change of mode or room. */
import { CachedFiles } from './cache.js';
import { followFingers } from './fingers.js';
import { serveRemoteLibraries } from './level.js';
import { Program } from './program.js';
import { Screen } from './screen.js';
import { socketImports } from './socket.js';

/** How long a walk in a room may go without a frame, before it runs with none. */
const PATIENCE_MS = 100;

/**
 * See web_view_make in web/wasm/view.c.
 * @typedef {import('./level.js').LoadOptions & {mode: 'orbit' | 'walk', place?: string | null,
 *   room?: string | null, name?: string | null, token?: string | null}} ViewOptions
 */

/** @typedef {import('./program.js').Problem} Problem */

/**
 * A tab keeps its player over a reload. The secret is stored only while nothing uses it, since a
 * copy of the tab, or a second viewer, must be another player.
 * @param {string} key
 * @param {string} [secret] To put back; with none, it is taken out.
 */
function swapSecret(key, secret) {
  try {
    const stored = sessionStorage.getItem(key);
    if (secret) sessionStorage.setItem(key, secret);
    else sessionStorage.removeItem(key);
    return stored ?? undefined;
  } catch {
    return undefined;
  }
}

/** @param {ViewOptions} options */
const secretKey = ({ room, name }) => `ensemble ${JSON.stringify([room, name])}`;

export class Showing {
  /** @type {Screen | undefined} */
  screen;
  /** @type {ViewOptions | undefined} */
  options;
  /** @type {(signs: import('./hud.js').Signs) => void} */
  onSigns = () => {};
  /** Hears of those that come up once it is shown. @type {(problems: Problem[]) => void} */
  onProblems = () => {};

  #view = 0;
  #signs = '';
  #secret = '';
  #lastTick = 0;
  #timer = 0;
  #closing = new AbortController();
  #sight = new IntersectionObserver((entries) =>
    this.screen?.pause(!entries.at(-1)?.isIntersecting),
  );

  /**
   * @param {Program} program
   * @param {import('./cache.js').Source} source
   */
  constructor(program, source) {
    this.program = program;
    program.files = this.files = new CachedFiles(source);
    this.finishDownloads = serveRemoteLibraries(program, this.files);
    program.onProblems = (problems) => this.onProblems(problems);
    Object.assign(
      program.imports,
      socketImports(program, () => this.#keepUp()),
    );
    program.imports.hud = (json) => this.#takeSigns(program.text(json));
  }

  /** @param {import('./cache.js').Source} source */
  static async of(source) {
    return new Showing(await Program.load('view'), source);
  }

  /**
   * Gets all that it needs, and shows nothing yet. `view` is 0 if there is nothing to show, and
   * must otherwise be given to `show` or `drop`.
   * @param {ViewOptions} options
   * @param {AbortSignal} signal
   */
  async prepare(options, signal) {
    const secret = options.room ? swapSecret(secretKey(options)) : undefined;
    const still = matchMedia('(prefers-reduced-motion: reduce)').matches;
    const made = { options, secret, view: 0, problems: /** @type {Problem[]} */ ([]) };
    const attempt = () => {
      const { onProblems } = this;
      this.program.call('web_view_free', made.view);
      this.onProblems = (problems) => (made.problems = problems);
      made.view = this.program.call('web_view_make', JSON.stringify({ ...options, secret, still }));
      this.onProblems = onProblems;
    };
    try {
      do await this.files.settle(attempt, signal);
      while (await this.finishDownloads());
      return made;
    } catch (error) {
      this.drop(made);
      throw error;
    }
  }

  /** @param {{view: number, options: ViewOptions, secret?: string}} made */
  drop({ view, options, secret }) {
    this.program.call('web_view_free', view);
    if (secret) swapSecret(secretKey(options), secret);
  }

  /**
   * False after a problem.
   * @param {{view: number, options: ViewOptions, secret?: string}} made
   * @param {ShadowRoot} root
   */
  show({ view, options, secret = '' }, root) {
    this.#leave();
    [this.#view, this.options, this.#secret] = [view, options, secret];
    this.screen ??= this.#makeScreen(root);
    if (options.room) this.#timer = setInterval(() => this.#keepUp(), PATIENCE_MS);
    return this.screen.show(this.program.call('web_view_page', view));
  }

  close() {
    this.#leave();
    this.#closing.abort();
    this.#sight.disconnect();
    this.screen?.close();
    this.screen = undefined;
  }

  #leave() {
    clearInterval(this.#timer);
    this.screen?.show(0);
    if (this.options) this.drop({ view: this.#view, options: this.options, secret: this.#secret });
    [this.#view, this.options, this.#signs] = [0, undefined, ''];
  }

  /** @param {ShadowRoot} root */
  #makeScreen(root) {
    const screen = new Screen(this.program, root);
    const { signal } = this.#closing;
    this.#sight.observe(screen.canvas);
    followFingers(screen, () => this.options?.mode === 'walk', signal);
    // The viewer is a guest: Tab, the function keys and the shortcuts stay the page's.
    root.addEventListener(
      'keydown',
      (given) => {
        const { key, ctrlKey, metaKey, altKey } = /** @type {KeyboardEvent} */ (given);
        if (/^(Tab|F\d+)$/.test(key) || ctrlKey || metaKey || altKey) given.stopPropagation();
      },
      { signal, capture: true },
    );
    addEventListener(
      'pagehide',
      () => this.options?.room && swapSecret(secretKey(this.options), this.#secret),
      { signal },
    );
    return screen;
  }

  /** Off screen, in a hidden tab or with a lost context, a room still needs its player. */
  #keepUp() {
    const now = performance.now();
    if (this.#view && now - this.#lastTick >= PATIENCE_MS)
      this.program.call('web_view_tick', this.#view, now / 1000);
  }

  /** @param {string} json */
  #takeSigns(json) {
    this.#lastTick = performance.now();
    if (json === this.#signs) return;
    this.#signs = json;
    const signs = JSON.parse(json);
    this.#secret = signs.secret || this.#secret;
    // Later, so that whoever hears of it may close the program, which is running now.
    queueMicrotask(() => json === this.#signs && this.onSigns(signs));
  }
}
