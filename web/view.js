/**
 * <ensemble-view>: shows a level, an encounter or a world document, and lets one walk through it.
 *
 *     <script type="module" src="ensemble-3d/view.js"></script>
 *     <ensemble-view src="level.json"></ensemble-view>
 *
 * Its attributes are `src` and `project`, as on the editor; `mode`, "orbit" or "walk"; `place`; and
 * `room`, `name` and `token`, to walk with others. It sends the events `ready`, `error`, `problems`
 * and `room`, the last two with that property in `detail`.
 */
import { Chrome } from './lib/chrome.js';
import { nameOf, normalize } from './lib/files.js';
import { sourceOfHandler } from './lib/handler.js';
import { Hud } from './lib/hud.js';
import { Showing } from './lib/showing.js';
import { Site } from './lib/site.js';

/** @typedef {import('./lib/program.js').Problem} Problem */
/** @typedef {import('./lib/hud.js').RoomStatus} RoomStatus */

/** The first error, and how many follow; or "". @param {Problem[]} problems */
function summarize(problems) {
  const [first, ...others] = problems.filter(({ severity }) => severity === 'error');
  if (!first) return '';
  const where = first.file ? `${nameOf(first.file)}${first.line ? `:${first.line}` : ''}: ` : '';
  return where + first.message + (others.length > 0 ? ` (and ${others.length} more)` : '');
}

export class EnsembleView extends HTMLElement {
  static observedAttributes = ['src', 'project', 'mode', 'place', 'room', 'name', 'token'];

  /** By name; each replaces the url of its namesake, or is added. @type {Record<string, string>} */
  libraries = /** @type {any} */ (this).libraries ?? {};
  /** To switch on, beside those of the project file. @type {string[]} */
  presets = /** @type {any} */ (this).presets ?? [];
  /**
   * Gets every file and folder, in place of the web.
   * @type {import('./lib/handler.js').Load | undefined}
   */
  load = /** @type {any} */ (this).load;

  #root = this.attachShadow({ mode: 'open' });
  #chrome = new Chrome(this.#root);
  #hud = new Hud(this.#root);
  #switch = this.#chrome.addButton('Walk', () => this.#switchMode());
  /** @type {Showing | undefined} */
  #showing;
  /** @type {Problem[]} */
  #problems = [];
  /** @type {RoomStatus | undefined} */
  #room;
  #opening = new AbortController();
  #isDue = false;
  /** Whether other files are wanted than those that are shown. */
  #isStale = true;

  constructor() {
    super();
    this.#switch.hidden = true;
  }

  /** Those of the last load, warnings too. */
  get problems() {
    return this.#problems;
  }

  /** How things stand in the room, if it has one. */
  get roomStatus() {
    return this.#room;
  }

  /** For tests. */
  get screen() {
    return this.#showing?.screen;
  }

  connectedCallback() {
    this.attributeChangedCallback('src');
  }

  disconnectedCallback() {
    this.#opening.abort();
    this.#replace(undefined);
  }

  /**
   * A task later, so that a script can set the properties first.
   * @param {string} name
   */
  attributeChangedCallback(name) {
    this.#isStale ||= name === 'src' || name === 'project';
    this.#opening.abort();
    if (this.#isDue) return;
    this.#isDue = true;
    setTimeout(() => this.#isDue && this.#update());
  }

  /** Opens `src` anew, with the properties as they are now. */
  open() {
    this.#isStale = true;
    return this.#update();
  }

  #switchMode() {
    this.setAttribute('mode', this.#showing?.options?.mode === 'walk' ? 'orbit' : 'walk');
    this.screen?.focus();
  }

  /**
   * @param {string} src
   * @returns {import('./lib/showing.js').ViewOptions}
   */
  #options(src) {
    const [project, mode, place, room, name, token] = EnsembleView.observedAttributes
      .slice(1)
      .map((key) => this.getAttribute(key) || null);
    const pathOf = (/** @type {string} */ url) => (this.load ? normalize(url) : Site.of(url).path);
    const libraries = Object.entries(this.libraries).map(([key, url]) => [
      key,
      url.startsWith('https:') ? url : pathOf(url),
    ]);
    const walks = mode ? mode === 'walk' : room !== null;
    return {
      path: pathOf(src),
      project: project ? pathOf(project) : undefined,
      libraries: Object.fromEntries(libraries),
      presets: this.presets,
      place,
      ...(walks ? { mode: 'walk', room, name, token } : { mode: 'orbit' }),
    };
  }

  /** What is shown stays until the next is ready, and an earlier load gives way. */
  async #update() {
    this.#isDue = false;
    this.#opening.abort();
    const { signal } = (this.#opening = new AbortController());
    const src = this.getAttribute('src');
    if (!src || !this.isConnected) return this.#replace(undefined);
    try {
      const options = this.#options(src);
      this.#chrome.say('loading', 'Loading…');
      const showing =
        (!this.#isStale && this.#showing) ||
        (await Showing.of(this.load ? sourceOfHandler(this.load) : Site.of(src).site));
      const made = await showing.prepare(options, signal);
      if (signal.aborted) return showing.drop(made);
      if (made.view) {
        showing.onProblems = (problems) => (made.problems = [...made.problems, ...problems]);
      } else {
        showing.drop(made);
      }
      const isShown = made.view !== 0 && showing.show(made, this.#root);
      if (isShown) {
        this.#replace(showing);
        this.#follow(showing);
      } else if (showing !== this.#showing) {
        showing.close();
      } else if (made.view) {
        this.#replace(showing); // its earlier view has gone, and so must that one's signs
      }
      this.#tell(made.problems, isShown);
      if (!isShown) throw new Error(summarize(made.problems) || 'There is not enough memory');
      this.dispatchEvent(new Event('ready'));
    } catch (error) {
      if (!signal.aborted) this.#fail(error);
    }
  }

  /** @param {Showing | undefined} showing */
  #replace(showing) {
    if (showing !== this.#showing) this.#showing?.close();
    this.#showing = showing;
    this.#isStale = !showing;
    this.#room = undefined;
    this.#switch.hidden = true;
    this.#chrome.unsay();
    this.#hud.show();
  }

  /** @param {Showing} showing */
  #follow(showing) {
    this.#switch.hidden = false;
    this.#switch.textContent = showing.options?.mode === 'walk' ? 'Orbit' : 'Walk';
    showing.onProblems = (problems) =>
      queueMicrotask(() => this.#tell([...this.#problems, ...problems], true));
    showing.onSigns = (signs) => {
      this.#hud.show(signs);
      if (signs.room && JSON.stringify(signs.room) !== JSON.stringify(this.#room))
        this.#tellOfRoom(signs.room);
    };
  }

  /**
   * @param {Problem[]} problems
   * @param {boolean} isShown
   */
  #tell(problems, isShown) {
    this.#problems = problems;
    if (isShown && summarize(problems))
      this.#chrome.say('problems', summarize(problems), { Close() {} });
    if (problems.length > 0) this.dispatchEvent(new CustomEvent('problems', { detail: problems }));
  }

  /** @param {RoomStatus} room */
  #tellOfRoom(room) {
    const hasEnded = room.state === 'ended' && this.#room?.state !== 'ended';
    this.#room = room;
    this.dispatchEvent(new CustomEvent('room', { detail: room }));
    if (hasEnded)
      this.#fail(
        new Error(`You are walking alone, since the room cannot be joined: ${room.reason}`),
      );
  }

  /** @param {unknown} error */
  #fail(error) {
    const message = error instanceof Error ? error.message : String(error);
    this.#chrome.unsay('loading');
    this.#chrome.say('error', message, { Close() {} });
    this.dispatchEvent(new ErrorEvent('error', { error, message }));
  }
}

customElements.define('ensemble-view', EnsembleView);
