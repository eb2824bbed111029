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
 * @property {(decoding: Promise<unknown>) => void} [waitFor] A model must be read again after it.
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

/** @param {string} path */
export const folderOf = (path) => path.slice(0, path.lastIndexOf('/')) || '/';

/** @param {string} path */
export const nameOf = (path) => path.slice(path.lastIndexOf('/') + 1);

/**
 * Tells of all the files below a folder, and of the folders between. Gives that folder's own entry.
 * @param {string} root
 * @param {Iterable<[string, import('./cache.js').Entry]>} files By their paths from there.
 * @param {import('./cache.js').Tell} tell
 */
export function tellTree(root, files, tell) {
  /** @type {Map<string, Set<string>>} */
  const folders = new Map([[root, new Set()]]);
  for (const [relative, entry] of files) {
    const path = normalize(root + normalize(relative));
    tell(path, entry);
    for (let at = path; at !== root; at = folderOf(at)) {
      folders.set(folderOf(at), (folders.get(folderOf(at)) ?? new Set()).add(nameOf(at)));
    }
  }
  for (const [folder, names] of folders) if (folder !== root) tell(folder, { names: [...names] });
  return { names: [...(folders.get(root) ?? [])] };
}
