/**
 * The editor's writes, on their way to a source. Each is kept in the browser until the source has
 * it, so one that fails is still there after a reload. A file that someone else has changed is
 * never overwritten unasked.
 */
import { Shelf } from './shelf.js';

/**
 * @typedef {object} Write
 * @property {Uint8Array} bytes
 * @property {string} [stamp] Of the file that it replaces.
 */

/** @typedef {'saved' | 'kept' | 'changed' | Error} Outcome */

export class Saving {
  /** Those that the source does not have. @type {Map<string, Write>} */
  unsent = new Map();
  /** "kept" is for a source that cannot save. @type {(path: string, outcome: Outcome) => void} */
  onOutcome = () => {};
  #queue = Promise.resolve();
  #busy = 0;
  /** Followed files that the source has lost, and may get back. @type {Set<string>} */
  #gone = new Set();

  /**
   * @param {import('./cache.js').CachedFiles} files
   * @param {string} project
   */
  constructor(files, project) {
    this.files = files;
    /** @type {Shelf<Write>} */
    this.shelf = new Shelf(project, 'unsent');
    files.onWrite = (path, bytes) => this.#take(path, bytes);
  }

  get isBusy() {
    return this.#busy > 0;
  }

  async restore() {
    this.unsent = await this.shelf.all();
    for (const [path, { bytes, stamp }] of this.unsent) {
      this.files.put(path, bytes);
      this.files.restamp(path, stamp);
    }
  }

  /**
   * @param {string} path
   * @param {boolean} [overwrites]
   */
  send(path, overwrites = false) {
    this.#busy++;
    this.#queue = this.#queue.then(async () => {
      const outcome = await this.#deliver(path, overwrites).catch((error) => (error instanceof Error ? error : new Error(error)));
      this.#busy--;
      this.onOutcome(path, outcome);
    });
  }

  /** Goes back to what the source has. @param {string} path */
  async discard(path) {
    this.unsent.delete(path);
    await this.shelf.put(path, undefined);
    await this.files.refresh(path);
  }

  /** Reads again those of these files that have changed at the source. @param {string[]} paths */
  async follow(paths) {
    let hasChanged = false;
    for (const path of paths) {
      const known = this.files.stampOf(path);
      if (!known && !this.#gone.has(path)) continue;
      const stamp = (await this.files.source.stamp?.(path)) ?? undefined;
      if (stamp === known || this.unsent.has(path) || known !== this.files.stampOf(path)) continue;
      await this.files.refresh(path);
      if (this.files.stampOf(path)) this.#gone.delete(path);
      else this.#gone.add(path);
      hasChanged = true;
    }
    return hasChanged;
  }

  /**
   * @param {string} path
   * @param {Uint8Array} bytes
   */
  #take(path, bytes) {
    const write = { bytes, stamp: this.files.stampOf(path) };
    this.unsent.set(path, write);
    // If the source takes it, it does not matter that the browser would not.
    this.shelf.put(path, write).catch((error) => this.files.source.save || this.onOutcome(path, error));
    this.send(path);
  }

  /**
   * @param {string} path
   * @param {boolean} overwrites
   * @returns {Promise<Outcome>}
   */
  async #deliver(path, overwrites) {
    const { source } = this.files;
    const write = this.unsent.get(path);
    if (!write) return 'saved';
    if (!source.save) return 'kept';
    const found = await source.stamp?.(path);
    if (found && found !== this.files.stampOf(path) && !overwrites) return 'changed';
    await source.save(path, write.bytes);
    this.files.restamp(path, (await source.stamp?.(path)) ?? undefined);
    if (this.unsent.get(path) === write) {
      this.unsent.delete(path);
      await this.shelf.put(path, undefined).catch(() => {});
    }
    return 'saved';
  }
}
