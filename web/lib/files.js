/** The files that a program sees. It cannot wait, so every call here answers at once. */

/** As ens_file_status. */
export const Status = Object.freeze({ ok: 0, missing: 1, denied: 2, diskFull: 3, failed: 4 });

/**
 * @typedef {object} FileInfo
 * @property {boolean} isFolder
 * @property {number} size
 * @property {number} version Any whole number that changes when the content does.
 */

/**
 * Paths are absolute and plain: see `normalize`. A number in place of a result is a `Status`.
 * @typedef {object} Files
 * @property {(path: string) => FileInfo | number} info
 * @property {(path: string) => Uint8Array | number} read
 * @property {(folder: string) => string[] | number} list
 * @property {(path: string, bytes: Uint8Array) => number} write
 */

/**
 * The absolute path, with no empty step, `.` or `..`. The working folder is the root.
 * @param {string} path
 */
export function normalize(path) {
  /** @type {string[]} */
  const steps = [];
  for (const step of path.split('/')) {
    if (step === '..') steps.pop();
    else if (step !== '' && step !== '.') steps.push(step);
  }
  return `/${steps.join('/')}`;
}

/** @implements {Files} */
export class MemoryFiles {
  /** @type {Map<string, {bytes: Uint8Array, version: number}>} */
  #files = new Map();
  /** @type {Map<string, {names: Set<string>, version: number}>} */
  #folders = new Map([['/', { names: new Set(), version: 0 }]]);
  #version = 0;

  /** @param {string} path */
  info(path) {
    const file = this.#files.get(path);
    if (file) return { isFolder: false, size: file.bytes.length, version: file.version };
    const folder = this.#folders.get(path);
    return folder ? { isFolder: true, size: 0, version: folder.version } : Status.missing;
  }

  /** @param {string} path */
  read(path) {
    return this.#files.get(path)?.bytes ?? Status.missing;
  }

  /** @param {string} folder */
  list(folder) {
    const names = this.#folders.get(folder)?.names;
    return names ? [...names] : Status.missing;
  }

  /**
   * It makes the folders that the file needs.
   * @param {string} path
   * @param {Uint8Array} bytes
   * @returns {number}
   */
  write(path, bytes) {
    if (this.#folders.has(path)) return Status.failed;
    this.#files.set(path, { bytes, version: ++this.#version });
    for (let end = path.length; end > 0; end = path.lastIndexOf('/', end - 1)) {
      const slash = path.lastIndexOf('/', end - 1);
      const above = path.slice(0, slash) || '/';
      const folder = this.#folders.get(above) ?? { names: new Set(), version: 0 };
      this.#folders.set(above, folder);
      if (folder.names.has(path.slice(slash + 1, end))) break;
      folder.names.add(path.slice(slash + 1, end));
      folder.version = this.#version;
    }
    return Status.ok;
  }
}
