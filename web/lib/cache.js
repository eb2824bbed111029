/** Files from a source that takes its time, for a program that cannot wait. */
import { Status, folderOf, nameOf } from './files.js';

/**
 * What lies at a path. A file without `bytes` is only known to be there.
 * @typedef {object} Entry
 * @property {string[]} [names] Of a folder.
 * @property {Uint8Array} [bytes]
 * @property {number} [size]
 * @property {string} [stamp] Changes when the file does.
 */

/**
 * @typedef {object} Source
 * @property {(path: string, tell: Tell) => Promise<Entry | null>} look Gives null for nothing.
 * @property {(path: string, tell: Tell) => Entry | null} [lookNow] The same, blocking the page.
 * @property {string} [key] What unsaved work is kept under.
 * @property {(path: string) => Promise<string | null>} [stamp]
 * @property {(path: string, bytes: Uint8Array) => Promise<unknown>} [save]
 */

/** For what a source learns on the way. @typedef {(path: string, entry: Entry) => void} Tell */

/** @typedef {import('./files.js').Files} Files */

/** @implements {Files} */
export class CachedFiles {
  /** Whether a file that is not here yet may be waited for, where the source can. */
  mayBlock = false;
  /**
   * Hears of each write, which holds here at once, and of what it is known to replace.
   * @type {(path: string, bytes: Uint8Array, before: Entry | null) => void}
   */
  onWrite = () => {};

  /** @type {Map<string, (Entry & {version: number}) | null>} */
  #entries = new Map();
  /** @type {Map<string, Set<string>>} */
  #written = new Map();
  /** @type {Set<string>} */
  #wanted = new Set();
  /** @type {Set<string>} */
  #failed = new Set();
  /** @type {Promise<unknown>[]} */
  #decodings = [];
  #version = 0;

  /** @param {Source} source */
  constructor(source) {
    this.source = source;
  }

  /** @param {string} path */
  info(path) {
    const entry = this.#find(
      path,
      (known) => Boolean(known.names || known.bytes) || known.size !== undefined,
    );
    if (typeof entry === 'number')
      return this.#written.has(path) ? { isFolder: true, size: 0, version: 0 } : entry;
    return {
      isFolder: Boolean(entry.names),
      size: entry.bytes?.length ?? entry.size ?? 0,
      version: entry.version,
    };
  }

  /** @param {string} path */
  read(path) {
    const entry = this.#find(path, (known) => Boolean(known.names || known.bytes));
    return typeof entry === 'number' ? entry : (entry.bytes ?? Status.failed);
  }

  /** @param {string} folder */
  list(folder) {
    const entry = this.#find(folder, () => true);
    const written = this.#written.get(folder);
    if (typeof entry === 'number') return written ? [...written] : entry;
    return entry.names ? [...new Set([...entry.names, ...(written ?? [])])] : Status.missing;
  }

  /**
   * @param {string} path
   * @param {Uint8Array} bytes
   */
  write(path, bytes) {
    const before = this.#entries.get(path) ?? null;
    if (before?.names) return Status.failed;
    this.put(path, bytes);
    this.onWrite(path, bytes, before);
    return Status.ok;
  }

  /**
   * The same, unheard.
   * @param {string} path
   * @param {Uint8Array} bytes
   */
  put(path, bytes) {
    this.#entries.set(path, { bytes, stamp: this.stampOf(path), version: ++this.#version });
    this.#wanted.delete(path); // or what the source has would replace it
    for (let at = path; at !== '/'; at = folderOf(at)) {
      const names = this.#written.get(folderOf(at)) ?? new Set();
      this.#written.set(folderOf(at), names.add(nameOf(at)));
    }
  }

  /** The source's, when the file was last read from it or saved to it. @param {string} path */
  stampOf(path) {
    return this.#entries.get(path)?.stamp;
  }

  /**
   * @param {string} path
   * @param {string | undefined} stamp
   */
  restamp(path, stamp) {
    const entry = this.#entries.get(path);
    if (entry) entry.stamp = stamp;
  }

  /** Asks the source again. @param {string} path */
  async refresh(path) {
    const before = this.#entries.get(path);
    const entry = await this.source.look(path, this.#tell);
    if (this.#entries.get(path) === before) this.#keep(path, entry);
  }

  /** @param {Promise<unknown>} decoding What a model could not be read without. */
  waitFor(decoding) {
    this.#decodings.push(decoding);
  }

  /** Gets all that was asked for in vain, and says whether there was any. */
  async catchUp() {
    const paths = [...this.#wanted];
    const decodings = this.#decodings.splice(0);
    this.#wanted.clear();
    await Promise.all(paths.map((path) => this.refresh(path).catch(() => this.#failed.add(path))));
    if (decodings.length === 0) return paths.length > 0;
    await Promise.all(decodings);
    // A program reads a model again only if it seems to have changed.
    for (const [path, entry] of this.#entries) {
      if (entry?.bytes && /\.(glb|gltf|jpe?g|webp)$/i.test(path)) entry.version = ++this.#version;
    }
    return true;
  }

  /**
   * Runs `attempt` until it has had every file that it asks for, and gives its last result.
   * @template T
   * @param {() => T} attempt
   * @param {AbortSignal} signal
   */
  async settle(attempt, signal) {
    for (;;) {
      signal.throwIfAborted();
      const result = attempt();
      if (!(await this.catchUp())) return result;
    }
  }

  /** @type {Tell} */
  #tell = (path, entry) => {
    const known = this.#entries.get(path);
    const isResized = known && !known.bytes && !known.names && known.size !== entry.size;
    if (!known || isResized) this.#keep(path, entry);
  };

  /**
   * @param {string} path
   * @param {Entry | null} entry
   * @param {number} [version]
   */
  #keep(path, entry, version) {
    this.#entries.set(path, entry && { ...entry, version: version ?? ++this.#version });
  }

  /**
   * @param {string} path
   * @param {(entry: Entry) => boolean} isEnough
   */
  #find(path, isEnough) {
    const known = this.#entries.get(path);
    if (known && isEnough(known)) return known;
    if (known === null || (!known && this.#isRuledOut(path))) return Status.missing;
    if (this.#failed.has(path)) return Status.failed;
    if (!this.mayBlock || !this.source.lookNow) {
      this.#wanted.add(path);
      return known ? Status.failed : Status.missing;
    }
    try {
      this.#keep(path, this.source.lookNow(path, this.#tell), known?.version);
    } catch {
      return Status.failed;
    }
    return this.#entries.get(path) ?? Status.missing;
  }

  /** Whether a folder above is known, and lacks the way to it. @param {string} path */
  #isRuledOut(path) {
    for (let at = path; at !== '/'; at = folderOf(at)) {
      const above = this.#entries.get(folderOf(at));
      if (above) return !above.names?.includes(nameOf(at));
    }
    return false;
  }
}
