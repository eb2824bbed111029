/**
 * The editor's state folder, with its layout and its journals of unsaved edits. The program has it
 * in memory, and this copies it to the browser's storage and back.
 */
import { Shelf } from './shelf.js';

export const STATE_FOLDER = '/state';
const JOURNALS = `${STATE_FOLDER}/unsaved`;

const LOCK = 'ensemble ';

/** @param {string} path */
export const isJournal = (path) => path.startsWith(JOURNALS);

/** The keys of the projects that are open in any tab, and the journals being written there. */
export async function heldLocks() {
  const names = ((await navigator.locks?.query())?.held ?? []).map(({ name }) => name ?? '');
  return new Set(
    names.filter((name) => name.startsWith(LOCK)).map((name) => name.slice(LOCK.length)),
  );
}

export class StateFolder {
  /** The time and size of each file, when it was last copied. @type {Map<string, string>} */
  #copied = new Map();
  #lock = new AbortController();
  /** @type {Promise<unknown>[]} */
  #releases = [];

  /**
   * @param {any} disk Emscripten's file system.
   * @param {string} project
   */
  constructor(disk, project) {
    this.disk = disk;
    this.project = project;
    /** @type {Shelf<Uint8Array>} */
    this.shelf = new Shelf(project, 'state');
  }

  /** A journal that another tab is writing is not offered here. */
  async restore() {
    this.disk.mkdirTree(JOURNALS);
    this.#hold(this.project);
    const held = await heldLocks();
    for (const [path, bytes] of await this.shelf.all()) {
      if (held.has(path)) continue;
      this.disk.writeFile(path, bytes);
      this.#copied.set(path, this.#markOf(path));
    }
  }

  /** Copies what has changed. It costs little when nothing has. */
  store() {
    const paths = [STATE_FOLDER, JOURNALS]
      .flatMap((folder) =>
        this.disk.readdir(folder).map((/** @type {string} */ name) => `${folder}/${name}`),
      )
      .filter((path) => this.disk.isFile(this.disk.stat(path).mode));
    const changes = [];
    for (const path of paths) {
      if (this.#copied.get(path) === this.#markOf(path)) continue;
      if (!this.#copied.has(path) && isJournal(path)) this.#hold(path);
      this.#copied.set(path, this.#markOf(path));
      changes.push(this.shelf.put(path, this.disk.readFile(path)));
    }
    for (const path of this.#copied.keys()) {
      if (paths.includes(path)) continue;
      this.#copied.delete(path);
      changes.push(this.shelf.put(path, undefined));
    }
    return Promise.all(changes);
  }

  /** Once it is done, the journals are free for whoever opens the project next. */
  async close() {
    this.#lock.abort();
    await Promise.allSettled(this.#releases);
  }

  /** @param {string} path */
  #markOf(path) {
    const { mtime, size, ino } = this.disk.stat(path);
    return `${mtime.getTime()} ${size} ${ino}`;
  }

  /** @param {string} name */
  #hold(name) {
    if (!navigator.locks || this.#lock.signal.aborted) return;
    const closed = new Promise((resolve) => this.#lock.signal.addEventListener('abort', resolve));
    this.#releases.push(navigator.locks.request(LOCK + name, { mode: 'shared' }, () => closed));
  }
}
