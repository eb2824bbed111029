/**
 * What has been picked or dropped on a page. A folder can be picked again, but copies of files are
 * known by nothing else, so they are kept for as long as the browser has work on them.
 */
import { Shelf } from './shelf.js';
import { heldLocks, isJournal } from './state.js';

/**
 * A folder on disk, or copies of files.
 * @typedef {object} Picked
 * @property {string} key
 * @property {FileSystemDirectoryHandle} [handle]
 * @property {import('./folders.js').FileTree} [tree]
 */

export class PickedProjects {
  /** @type {Shelf<Picked>} */
  #projects = new Shelf(location.pathname, 'picked');
  /** @type {Shelf<string>} */
  #keys = new Shelf(location.pathname, 'keys');

  async last() {
    return this.#projects.get(await this.#lastKey());
  }

  /**
   * @param {Picked} picked
   * @param {boolean} isLast Whether a reload is to open it.
   */
  async keep(picked, isLast) {
    const isKept = picked.tree && (await this.#projects.keys()).includes(picked.key);
    const writes = isKept ? [] : [this.#projects.put(picked.key, picked)];
    if (isLast) writes.push(this.#keys.put('last', picked.key));
    await Promise.allSettled(writes);
  }

  /**
   * The copies with work on them that no tab has open. It forgets those with none.
   * @param {string} shown The key of the project that has just been opened here.
   */
  async leftBehind(shown) {
    const keys = await this.#projects.keys();
    const [last, held] = await Promise.all([this.#lastKey(), heldLocks()]);
    const left = [];
    for (const key of keys) {
      if (key === shown || held.has(key)) continue;
      const [state, unsent] = await Promise.all(
        ['state', 'unsent'].map((part) => new Shelf(key, part).keys()),
      );
      const hasWork = unsent.length > 0 || state.some(isJournal);
      const picked = hasWork ? await this.#projects.get(key) : undefined;
      // One that could not be read is not forgotten.
      if (picked?.tree) left.push(picked);
      else if (key !== last && (picked || !hasWork)) await this.#projects.put(key, undefined);
    }
    return left;
  }

  /** With all the work on it. @param {Picked} picked */
  async discard({ key }) {
    if ((await heldLocks()).has(key)) throw new Error('another tab has that open');
    for (const shelf of [new Shelf(key, 'state'), new Shelf(key, 'unsent')]) {
      for (const path of await shelf.keys()) await shelf.put(path, undefined);
    }
    await this.#projects.put(key, undefined);
  }

  async #lastKey() {
    return (await this.#keys.get('last')) ?? '';
  }
}
