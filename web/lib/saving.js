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
 * @property {Uint8Array} [replaced] That file's content, if it was read.
 * @property {boolean} isBlind Whether it is to a new name, or is left from an earlier visit.
 */

/** @typedef {'saved' | 'kept' | 'changed' | Error} Outcome */

/**
 * @param {Uint8Array} a
 * @param {Uint8Array | undefined} b
 */
const isSame = (a, b) => a.length === b?.length && a.every((byte, index) => byte === b[index]);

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
    files.onWrite = (path, bytes, before) => this.#take(path, bytes, before);
  }

  /** Whether a save is on its way, or has failed. */
  get isUnfinished() {
    return this.#busy > 0 || (Boolean(this.files.source.save) && this.unsent.size > 0);
  }

  /** Done when the saves so far have ended, well or not. Each save makes it another promise. */
  get queue() {
    return this.#queue;
  }

  async restore() {
    this.unsent = await this.shelf.all();
    for (const [path, write] of this.unsent) {
      write.isBlind = true;
      this.files.put(path, write.bytes);
      this.files.restamp(path, write.stamp);
    }
  }

  /**
   * @param {string} path
   * @param {boolean} [overwrites]
   */
  send(path, overwrites = false) {
    this.#busy++;
    this.#queue = this.#queue.then(async () => {
      const outcome = await this.#deliver(path, overwrites).catch((error) =>
        error instanceof Error ? error : new Error(error),
      );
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
   * @param {import('./cache.js').Entry | null} before
   */
  #take(path, bytes, before) {
    const { replaced, isBlind } = this.unsent.get(path) ?? {
      replaced: before?.bytes,
      isBlind: !before,
    };
    const write = { bytes, stamp: this.files.stampOf(path), replaced, isBlind };
    this.unsent.set(path, write);
    // If the source takes it, it does not matter that the browser would not.
    this.shelf
      .put(path, write)
      .catch((error) => this.files.source.save || this.onOutcome(path, error));
    this.send(path);
  }

  /**
   * Whether the write would replace what the user has not seen.
   * @param {string} path
   * @param {Write} write
   */
  async #isInTheWay(path, write) {
    const { source } = this.files;
    const stamp = await source.stamp?.(path);
    if (source.stamp ? !stamp || stamp === this.files.stampOf(path) : !write.isBlind) return false;
    const found = (await source.look(path, () => {}))?.bytes;
    return found !== undefined && !isSame(found, write.bytes) && !isSame(found, write.replaced);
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
    if (!overwrites && (await this.#isInTheWay(path, write))) return 'changed';
    await source.save(path, write.bytes);
    this.files.restamp(path, (await source.stamp?.(path)) ?? undefined);
    const latest = this.unsent.get(path);
    if (latest === write) this.unsent.delete(path);
    else if (latest)
      Object.assign(latest, { stamp: this.files.stampOf(path), replaced: write.bytes });
    await this.shelf.put(path, this.unsent.get(path)).catch(() => {});
    return 'saved';
  }
}
