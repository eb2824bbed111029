/** The files of the pages that the `ensemble` command makes. Its side is src/cli/web.h. */
import { folderOf, nameOf } from './files.js';
import { getNow } from './site.js';

/** @typedef {import('./cache.js').Entry} Entry */
/** @typedef {import('./cache.js').Source} Source */
/** @typedef {import('./cache.js').Tell} Tell */
/** @typedef {import('./site.js').Answer} Answer */

const CACHE = '/.cache';

const decode = (/** @type {Uint8Array} */ bytes) => new TextDecoder().decode(bytes);

/** @param {string} path From the page's folder. */
const addressOf = (path) =>
  new URL(path.split('/').map(encodeURIComponent).join('/'), document.baseURI).href;

/**
 * @param {string} url
 * @param {RequestInit} [options]
 * @returns {Promise<Answer>}
 */
async function get(url, options) {
  const response = await fetch(url, { cache: 'no-cache', ...options });
  const { status, headers } = response;
  const bytes = new Uint8Array(await response.arrayBuffer());
  return { status, type: headers.get('content-type') ?? '', tag: headers.get('etag'), bytes };
}

/**
 * What `ensemble web` wrote. All of its names are known from the start, so nothing is asked for in
 * vain, and a path in another letter case is found as it is on a disk.
 * @implements {Source}
 */
export class Copy {
  /** @type {Map<string, Set<string>>} */
  #folders = new Map([['/', new Set()]]);
  /** @type {Map<string, number>} */
  #sizes = new Map();

  /** @param {{files: Record<string, number>, folders: string[]}} site */
  constructor({ files, folders }) {
    this.key = new URL('.', document.baseURI).href;
    for (const [name, size] of Object.entries(files)) this.#sizes.set(`/${name}`, size);
    for (const folder of folders) this.#namesIn(folder);
    for (const path of [...this.#sizes.keys(), ...folders]) {
      for (let at = path; at !== '/'; at = folderOf(at)) {
        this.#namesIn(folderOf(at)).add(nameOf(at));
      }
    }
  }

  /**
   * @param {string} path
   * @param {Tell} tell
   */
  async look(path, tell) {
    if (!this.#sizes.has(path)) return this.#folder(path, tell);
    return Copy.#file(await get(Copy.#address(path)));
  }

  /**
   * @param {string} path
   * @param {Tell} tell
   */
  lookNow(path, tell) {
    if (!this.#sizes.has(path)) return this.#folder(path, tell);
    return Copy.#file(getNow(Copy.#address(path)));
  }

  /** @param {string} folder */
  #namesIn(folder) {
    const names = this.#folders.get(folder) ?? new Set();
    this.#folders.set(folder, names);
    return names;
  }

  /**
   * @param {string} path
   * @param {Tell} tell
   * @returns {Entry | null}
   */
  #folder(path, tell) {
    const names = this.#folders.get(path);
    for (const name of names ?? []) {
      const inside = path.replace(/\/?$/, '/') + name;
      if (this.#sizes.has(inside)) tell(inside, { size: this.#sizes.get(inside) });
    }
    return names ? { names: [...names] } : null;
  }

  /** @param {string} path */
  static #address(path) {
    const isFetched = path.startsWith(`${CACHE}/`);
    return addressOf(isFetched ? `fetched${path.slice(CACHE.length)}` : `files${path}`);
  }

  /**
   * @param {Answer} answer
   * @returns {Entry}
   */
  static #file({ status, bytes }) {
    if (status !== 200) throw new Error(`the server answered ${status}`);
    return { bytes };
  }
}

/**
 * A project's folder, through `ensemble edit --browser`. Paths are those of the disk, so that one
 * which climbs out of the folder does not come to mean another file.
 * @implements {Source}
 */
export class Disk {
  /** @param {string} root */
  constructor(root) {
    this.root = root.replace(/\/?$/, '/');
    this.key = `disk ${root}`;
  }

  /**
   * @param {string} path
   * @param {Tell} tell
   */
  async look(path, tell) {
    const url = this.#address('files', path);
    return url ? Disk.#entry(path, await get(url), tell) : this.#above(path);
  }

  /**
   * @param {string} path
   * @param {Tell} tell
   */
  lookNow(path, tell) {
    const url = this.#address('files', path);
    return url ? Disk.#entry(path, getNow(url), tell) : this.#above(path);
  }

  /** @param {string} path */
  async stamp(path) {
    const url = this.#address('stamps', path);
    const answer = url ? await get(url).catch(Disk.#gone) : null;
    if (!answer || answer.status === 404) return null;
    if (answer.status !== 200) throw new Error(decode(answer.bytes));
    return answer.tag ?? null;
  }

  /**
   * @param {string} path
   * @param {Uint8Array} bytes
   */
  async save(path, bytes) {
    const url = this.#address('files', path);
    if (!url) throw new Error(`it lies outside the project's folder, ${this.root}`);
    const body = /** @type {Uint8Array<ArrayBuffer>} */ (bytes);
    const answer = await get(url, { method: 'POST', body }).catch(Disk.#gone);
    if (answer.status !== 200) throw new Error(decode(answer.bytes));
  }

  /**
   * @param {string} service
   * @param {string} path
   */
  #address(service, path) {
    if (!`${path}/`.startsWith(this.root)) return null;
    return addressOf(`${service}/${path.slice(this.root.length)}`);
  }

  /**
   * A folder above the project's holds only the way down to it.
   * @param {string} path
   * @returns {Entry | null}
   */
  #above(path) {
    const folder = path.replace(/\/?$/, '/');
    if (!this.root.startsWith(folder)) return null;
    return { names: [this.root.slice(folder.length).split('/')[0]] };
  }

  /** @returns {never} */
  static #gone() {
    throw new Error('"ensemble edit --browser" does not answer');
  }

  /**
   * @param {string} path
   * @param {Answer} answer
   * @param {Tell} tell
   * @returns {Entry | null}
   */
  static #entry(path, { status, type, tag, bytes }, tell) {
    if (status === 403 || status === 404) return null;
    if (status !== 200) throw new Error(decode(bytes));
    const stamp = tag ?? undefined;
    if (type !== 'application/json') return { bytes, stamp };
    const sizes = JSON.parse(decode(bytes));
    for (const [name, size] of Object.entries(sizes)) {
      if (size !== null) tell(path.replace(/\/?$/, '/') + name, { size });
    }
    return { names: Object.keys(sizes), stamp };
  }
}
