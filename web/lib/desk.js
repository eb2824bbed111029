/** One project in the editor: its program, its screen, and the keeping of what is written. */
import { CachedFiles } from './cache.js';
import { Kind } from './events.js';
import { nameOf, normalize } from './files.js';
import { gatherLevel } from './level.js';
import { Program } from './program.js';
import { Saving } from './saving.js';
import { Screen } from './screen.js';
import { STATE_FOLDER, StateFolder } from './state.js';

const WATCH_INTERVAL = 1000;

/**
 * @typedef {object} Project
 * @property {string} key What its unsaved work is kept under.
 * @property {import('./cache.js').Source} source
 * @property {import('./level.js').LoadOptions & {panels?: string}} options
 */

/**
 * @param {string} path
 * @param {Uint8Array} bytes
 */
function offerDownload(path, bytes) {
  const href = URL.createObjectURL(new Blob([/** @type {BlobPart} */ (bytes)]));
  Object.assign(document.createElement('a'), { href, download: nameOf(path) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export class Desk {
  /** @type {Screen | undefined} */
  screen;
  /** @type {(path: string) => void} */
  onSaved = () => {};
  /** @type {string[]} */
  #watched = [];
  /** Dropped files, which the user has already. @type {Set<string>} */
  #brought = new Set();
  #finishDownloads = async () => false;
  #editor = 0;
  #timer = 0;

  /**
   * @param {Program} program
   * @param {Project} project
   * @param {import('./chrome.js').Chrome} chrome
   */
  constructor(program, project, chrome) {
    this.program = program;
    this.project = project;
    this.chrome = chrome;
    this.files = new CachedFiles(project.source);
    this.saving = new Saving(this.files, project.key);
    this.state = new StateFolder(program.module.FS, project.key);
    this.saving.onOutcome = (path, outcome) => this.#tell(path, outcome);
    program.onWatch = (paths) => (this.#watched = paths.map(normalize));
    program.onProblems = (problems) => problems.forEach(({ message }) => chrome.sayError(message));
  }

  /**
   * Gets it ready, and shows nothing yet.
   * @param {Project} project
   * @param {import('./chrome.js').Chrome} chrome
   * @param {AbortSignal} signal
   */
  static async prepare(project, chrome, signal) {
    const desk = new Desk(await Program.load('editor'), project, chrome);
    await desk.saving.restore();
    desk.#finishDownloads = await gatherLevel(desk.program, desk.files, project.options, signal);
    return desk;
  }

  /** @param {ShadowRoot} root */
  async show(root) {
    const { program } = this;
    await this.state.restore();
    this.files.mayBlock = true;
    this.screen = new Screen(program, root);
    this.screen.onFrame = () => this.#followFrame();
    this.#editor = program.call(
      'web_editor_make',
      JSON.stringify({ ...this.project.options, state: STATE_FOLDER }),
    );
    if (!this.#editor) throw new Error('the editor could not start');
    this.screen.show(program.call('web_editor_page', this.#editor));
    this.#watch();
    if (this.files.source.save)
      for (const path of this.saving.unsent.keys()) this.saving.send(path);
    else if (this.saving.unsent.size > 0) this.#tellOfCopies();
  }

  /** Unsaved edits are offered back when the project is next opened. */
  async close() {
    clearTimeout(this.#timer);
    this.screen?.close();
    this.screen = undefined;
    this.program.call('web_editor_free', this.#editor);
    if (this.#editor) await this.state.store().catch(() => {});
    this.#editor = 0;
    await this.state.close();
  }

  /**
   * Copies models into the project's `kits` folder, and adds them as libraries.
   * @param {import('./folders.js').FileTree} tree
   */
  async addKits(tree) {
    const tops = new Set([...tree.keys()].map((path) => `/${path.split('/')[1]}`));
    const kits = normalize(`${this.project.options.path ?? '/level.json'}/../kits`);
    await this.files.settle(
      () => [...tops].map((top) => this.files.info(kits + top)),
      new AbortController().signal,
    );
    const taken = [...tops].find((top) => typeof this.files.info(kits + top) !== 'number');
    if (taken)
      throw new Error(
        `the project has ${kits}${taken} already; add that from the palette, or rename yours`,
      );
    for (const [path, file] of tree) {
      this.#brought.add(kits + path);
      this.files.write(kits + path, new Uint8Array(await file.arrayBuffer()));
    }
    for (const top of tops) {
      if (!tree.has(top) || /\.(glb|gltf)$/i.test(top))
        this.screen?.send({ kind: Kind.drop, text: kits + top });
    }
  }

  async #followFrame() {
    this.state.store().catch((error) => {
      this.chrome.say(
        'state',
        `This browser will not keep unsaved edits over a reload: ${error.message}`,
        { Close() {} },
      );
    });
    const news = await Promise.all([this.files.catchUp(), this.#finishDownloads()]);
    if (news.includes(true)) this.screen?.send({ kind: Kind.filesChanged });
  }

  #watch() {
    if (!this.screen || !this.files.source.stamp) return;
    this.#timer = setTimeout(async () => {
      if (await this.saving.follow(this.#watched).catch(() => false))
        this.screen?.send({ kind: Kind.filesChanged });
      this.#watch();
    }, WATCH_INTERVAL);
  }

  /** @param {string[]} paths */
  async #discard(paths) {
    for (const path of paths) await this.saving.discard(path);
    this.screen?.send({ kind: Kind.filesChanged });
  }

  #tellOfCopies() {
    const paths = [...this.saving.unsent.keys()];
    const names = paths.slice(0, 3).map(nameOf).join(', ') + (paths.length > 3 ? ' and more' : '');
    this.chrome.say('copies', `You are seeing what you saved in this browser: ${names}.`, {
      'Keep it'() {},
      'Go back to the original': () => this.#discard(paths),
    });
  }

  /**
   * @param {string} path
   * @param {import('./saving.js').Outcome} outcome
   */
  #tell(path, outcome) {
    const name = nameOf(path);
    const download = () =>
      offerDownload(path, this.saving.unsent.get(path)?.bytes ?? new Uint8Array());
    if (outcome === 'changed') {
      this.chrome.say(path, `${name} was not saved, because it has changed on disk.`, {
        'Overwrite it': () => this.saving.send(path, true),
        'Take the one on disk': () => this.#discard([path]),
      });
    } else if (outcome instanceof Error) {
      this.chrome.say(path, `${name} was not saved: ${outcome.message}`, {
        'Try again': () => this.saving.send(path),
        Download: download,
      });
    } else {
      this.chrome.unsay(path);
      if (this.#brought.delete(path)) return;
      if (outcome === 'kept') download();
      this.onSaved(path);
    }
  }
}
