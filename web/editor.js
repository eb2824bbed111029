/**
 * <ensemble-editor>: the level editor, in a page.
 *
 *     <script type="module" src="ensemble-3d/editor.js"></script>
 *     <ensemble-editor src="level.json"></ensemble-editor>
 *
 * Its attributes are `src`, the address of a level or, with `load`, its path; `project`, likewise
 * of the project file; and `panels="scene"`. It sends the events `ready`, `error`, and `saved` with
 * the path in `detail`.
 */
import { Chrome } from './lib/chrome.js';
import { Desk } from './lib/desk.js';
import { nameOf, normalize } from './lib/files.js';
import { FolderSource, TreeSource, treeOfDrop, treeOfHandle, treeOfInput } from './lib/folders.js';
import { sourceOfHandler } from './lib/handler.js';
import { Headset } from './lib/headset.js';
import { PickedProjects } from './lib/picked.js';
import { Shelf } from './lib/shelf.js';
import { Site } from './lib/site.js';

/** @typedef {import('./lib/folders.js').FileTree} FileTree */
/** @typedef {import('./lib/picked.js').Picked} Picked */

/**
 * The one level at the top, or `level.json`; else none, for the start page.
 * @param {FileTree} tree
 */
function firstLevel(tree) {
  const depth = Math.min(...[...tree.keys()].filter(isLevel).map((path) => path.split('/').length));
  const levels = [...tree.keys()].filter(
    (path) => isLevel(path) && path.split('/').length === depth,
  );
  return levels.length === 1
    ? levels[0]
    : (levels.find((path) => path.endsWith('/level.json')) ?? null);
}

/** @param {string} path */
const isLevel = (path) => /\.json$/i.test(path) && !/\/ensemble\.\w+\.json$/.test(path);

export class EnsembleEditor extends HTMLElement {
  static observedAttributes = ['src', 'project', 'panels'];

  /** By name; each replaces the url of its namesake, or is added. @type {Record<string, string>} */
  libraries = /** @type {any} */ (this).libraries ?? {};
  /** To switch on, beside those of the project file. @type {string[]} */
  presets = /** @type {any} */ (this).presets ?? [];
  /**
   * Gets every file and folder, in place of the web.
   * @type {import('./lib/handler.js').Load | undefined}
   */
  load = /** @type {any} */ (this).load;
  /**
   * Stores a file, and throws if it cannot. Without it, a save is kept in the browser and
   * downloaded.
   * @type {((path: string, bytes: Uint8Array) => unknown) | undefined}
   */
  save = /** @type {any} */ (this).save;
  /**
   * In place of both, for files that others change too.
   * @type {import('./lib/cache.js').Source | undefined}
   */
  source = /** @type {any} */ (this).source;

  #root = this.attachShadow({ mode: 'open' });
  #chrome = new Chrome(this.#root);
  #pickers = [
    this.#chrome.addButton('Open folder', () => this.pickFolder()),
    this.#chrome.addButton('Open files', () => this.pickFiles()),
  ];
  #vrButton = Object.assign(
    this.#chrome.addButton('Enter VR', () => this.enterVR()),
    {
      hidden: true,
    },
  );
  /** @type {Headset | undefined} */
  #headset;
  #connection = new AbortController();
  #picked = new PickedProjects();
  /** @type {Desk | undefined} */
  #desk;
  #opening = new AbortController();
  #askedAt = 0;
  #turn = Promise.resolve();
  #isDue = false;

  constructor() {
    super();
    // A notice, such as that of a save that failed, cannot be seen in a headset.
    this.#chrome.onNotice = () => this.#headset?.leave();
    this.addEventListener('dragover', (event) => event.preventDefault());
    this.addEventListener('drop', (event) => {
      event.preventDefault();
      if (event.dataTransfer)
        treeOfDrop(event.dataTransfer)
          .then((tree) => this.#take(tree, event.timeStamp))
          .catch((error) => this.#fail(error));
    });
  }

  /** For tests: it finds widgets by their labels. */
  get screen() {
    return this.#desk?.screen;
  }

  connectedCallback() {
    window.addEventListener('beforeunload', this.#guard);
    this.#connection = new AbortController();
    Headset.watch((isThere) => (this.#vrButton.hidden = !isThere), this.#connection.signal);
    this.attributeChangedCallback();
  }

  disconnectedCallback() {
    window.removeEventListener('beforeunload', this.#guard);
    this.#connection.abort();
    this.#opening.abort();
    this.#turn = this.#turn.then(() => this.#close());
  }

  /** A task later, so that a script can set the properties first. */
  attributeChangedCallback() {
    if (this.#isDue || !this.isConnected) return;
    this.#isDue = true;
    setTimeout(() => {
      this.#isDue = false;
      if (this.isConnected) this.open();
    });
  }

  /** Opens `src` anew, with the properties as they are now. */
  async open() {
    const signal = this.#beginOpening();
    const src = this.getAttribute('src');
    for (const picker of this.#pickers) picker.hidden = this.#hasHost;
    if (src === null && !this.load && !this.source) return this.#reopen(signal);
    const web = this.load || this.source ? null : Site.of(src ?? '');
    const pathOf = (/** @type {string} */ name) => (web ? Site.of(name).path : normalize(name));
    const source =
      this.source ??
      web?.site ??
      sourceOfHandler(/** @type {import('./lib/handler.js').Load} */ (this.load));
    const { save } = this;
    if (save)
      Object.assign(source, {
        save: async (/** @type {string} */ path, /** @type {Uint8Array} */ bytes) =>
          save(path, bytes),
      });
    const project = this.getAttribute('project');
    const libraries = Object.entries(this.libraries).map(([name, url]) => [
      name,
      url.startsWith('https:') ? url : pathOf(url),
    ]);
    return this.#open(
      `${this.source?.key ?? web?.site.origin ?? location.pathname} ${src && pathOf(src)}`,
      source,
      {
        path: src && pathOf(src),
        project: project ? pathOf(project) : undefined,
        libraries: Object.fromEntries(libraries),
      },
      signal,
    );
  }

  /** Goes on in a headset, until the user leaves it. Call it from a click. */
  async enterVR() {
    const { screen } = this;
    if (!screen || this.#vrButton.disabled) return;
    this.#vrButton.disabled = true;
    try {
      this.#headset = await Headset.enter(screen);
      this.#headset.onEnd = (error) => {
        this.#headset = undefined;
        this.#vrButton.disabled = false;
        if (error) this.#fail(error);
      };
    } finally {
      this.#vrButton.disabled = Boolean(this.#headset);
    }
  }

  /** Asks for a project's folder. Where the browser allows, it is then saved into. */
  async pickFolder() {
    const { showDirectoryPicker } = /** @type {any} */ (window);
    if (!showDirectoryPicker) return this.#pick({ webkitdirectory: true });
    return this.openFolder(await showDirectoryPicker({ id: 'ensemble', mode: 'readwrite' }));
  }

  /** Asks for a level and what it needs, or for models to add to the level that is open. */
  pickFiles() {
    this.#pick({ multiple: true });
  }

  /** @param {FileSystemDirectoryHandle} handle */
  async openFolder(handle) {
    const signal = this.#beginOpening();
    let key = `folder ${Date.now()} ${handle.name}`;
    /** @type {Shelf<FileSystemDirectoryHandle>} */
    const folders = new Shelf('folders');
    for (const [known, other] of await folders.all())
      if (await other.isSameEntry(handle)) key = known;
    await folders.put(key, handle).catch(() => {});
    return this.#openPicked({ key, handle }, signal);
  }

  get #hasHost() {
    return Boolean(this.load || this.save || this.source);
  }

  #guard = (/** @type {Event} */ event) => {
    if (this.#desk?.saving.isUnfinished) event.preventDefault();
  };

  /** @param {object} kind */
  #pick(kind) {
    const input = Object.assign(document.createElement('input'), { type: 'file', ...kind });
    input.onchange = async () => {
      try {
        await this.#take(treeOfInput(input.files ?? []));
      } catch (error) {
        this.#fail(error);
      }
    };
    input.click();
  }

  /**
   * Anything with a level in it is a project, unless the host owns the files.
   * @param {FileTree} tree
   */
  async #take(tree, askedAt = performance.now()) {
    const paths = [...tree.keys()];
    const hasModels = paths.some((path) => /\.(glb|gltf)$/i.test(path));
    if (paths.some(isLevel) && !this.#hasHost) {
      return this.#openPicked({ key: `files ${Date.now()}`, tree }, this.#beginOpening(askedAt));
    }
    if (!hasModels) throw new Error('there is no level or glTF model in that');
    return this.#desk?.addKits(tree);
  }

  /** Every earlier load gives way, however far it has got. */
  #beginOpening(askedAt = performance.now()) {
    if (askedAt < this.#askedAt) return AbortSignal.abort();
    this.#askedAt = askedAt;
    this.#opening.abort();
    this.#opening = new AbortController();
    return this.#opening.signal;
  }

  /** @param {Picked} picked */
  async #openPicked(picked, signal = this.#beginOpening()) {
    const tree =
      picked.tree ?? (await treeOfHandle(/** @type {FileSystemDirectoryHandle} */ (picked.handle)));
    if (signal.aborted) return undefined;
    await this.#picked.keep(picked, true);
    const source = picked.handle ? new FolderSource(picked.handle, tree) : new TreeSource(tree);
    return this.#open(picked.key, source, { path: firstLevel(tree) }, signal);
  }

  /**
   * What was open before the page was reloaded. Leave to use a folder again may need a click.
   * @param {AbortSignal} signal
   */
  async #reopen(signal) {
    const last = await this.#picked.last();
    const handle = /** @type {any} */ (last?.handle);
    const access = { mode: 'readwrite' };
    if (last && (!handle || (await handle.queryPermission(access)) === 'granted')) {
      return this.#openPicked(last, signal).catch((error) => signal.aborted || this.#fail(error));
    }
    const empty = { key: `${location.pathname} empty`, tree: new Map() };
    await this.#picked.keep(empty, false);
    await this.#open(empty.key, new TreeSource(empty.tree), { path: null }, signal);
    if (!last || signal.aborted) return undefined;
    return this.#chrome.say('reopen', `You were last working in ${handle.name}.`, {
      'Open it again': async () =>
        (await handle.requestPermission(access)) === 'granted' && this.#openPicked(last),
    });
  }

  /**
   * The project that is open stays until the next is ready.
   * @param {string} key
   * @param {import('./lib/cache.js').Source} source
   * @param {import('./lib/level.js').LoadOptions} given
   * @param {AbortSignal} signal
   */
  async #open(key, source, given, signal) {
    if (signal.aborted) return;
    const options = {
      ...given,
      presets: this.presets,
      panels: this.getAttribute('panels') ?? undefined,
    };
    this.#chrome.say('loading', 'Loading…');
    try {
      // Files that are read while the same project is being saved would be out of date.
      const saving = this.#desk?.project.key === key ? this.#desk.saving : undefined;
      let desk, saves;
      do {
        saves = saving?.queue;
        await saves;
        desk = await Desk.prepare({ key, source, options }, this.#chrome, signal);
      } while (saves !== saving?.queue);
      const shown = this.#turn.then(() => this.#show(desk, signal));
      this.#turn = shown.catch(() => {});
      await shown;
    } catch (error) {
      if (!signal.aborted) this.#fail(error);
    }
  }

  /**
   * @param {Desk} desk
   * @param {AbortSignal} signal
   */
  async #show(desk, signal) {
    signal.throwIfAborted();
    await this.#close();
    this.#chrome.unsay();
    this.#desk = desk;
    desk.onSaved = (path) => this.dispatchEvent(new CustomEvent('saved', { detail: path }));
    await desk.show(this.#root);
    if (!this.#hasHost) await this.#offerWhatWasLeft(desk).catch(() => {});
    this.dispatchEvent(new Event('ready'));
  }

  /** @param {Desk} desk The one that is shown. */
  async #offerWhatWasLeft(desk) {
    for (const picked of await this.#picked.leftBehind(desk.project.key)) {
      const level = picked.tree && firstLevel(picked.tree);
      const name = level ? nameOf(level) : 'another level';
      this.#chrome.say(picked.key, `This browser has your earlier work on ${name}.`, {
        'Go back to it': () => this.#openPicked(picked),
        'Discard it': () => this.#picked.discard(picked),
        Later() {},
      });
    }
  }

  async #close() {
    this.#headset?.leave();
    await this.#desk?.close();
    this.#desk = undefined;
  }

  /** @param {unknown} error */
  #fail(error) {
    this.#chrome.unsay('loading');
    this.#chrome.sayError(error);
    this.dispatchEvent(new ErrorEvent('error', { error }));
  }
}

customElements.define('ensemble-editor', EnsembleEditor);
