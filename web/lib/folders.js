/** Sources for what the user picks or drops, and for a host's handlers. */
import { folderOf, nameOf, normalize, tellTree } from './files.js';
import { getNow } from './site.js';

/** @typedef {import('./cache.js').Source} Source */
/** @typedef {import('./cache.js').Tell} Tell */
/** By their paths from the folder that holds them. @typedef {Map<string, File>} FileTree */

const MOST_FILES = 100_000;

/** @param {string} name */
const isSkipped = (name) => name.startsWith('.') || name === 'node_modules' || name === '__MACOSX';

/** @param {File} file */
const stampOf = (file) => `${file.lastModified} ${file.size}`;

/**
 * @param {FileTree} tree
 * @param {string} path
 * @param {File} file
 */
function addFile(tree, path, file) {
  if (tree.size === MOST_FILES)
    throw new Error(
      `that holds more than ${MOST_FILES.toLocaleString('en')} files; choose a folder inside it`,
    );
  tree.set(normalize(path), file);
}

/**
 * @param {FileSystemDirectoryHandle} folder
 * @param {string} path
 * @param {FileTree} tree
 */
export async function treeOfHandle(folder, path = '', tree = new Map()) {
  for await (const handle of folder.values()) {
    if (isSkipped(handle.name)) continue;
    const below = `${path}/${handle.name}`;
    if (handle instanceof FileSystemFileHandle) addFile(tree, below, await handle.getFile());
    else await treeOfHandle(/** @type {FileSystemDirectoryHandle} */ (handle), below, tree);
  }
  return tree;
}

/**
 * @param {FileSystemEntry} entry
 * @param {FileTree} tree
 */
async function addEntry(entry, tree) {
  if (isSkipped(entry.name)) return;
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) =>
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
    );
    addFile(tree, entry.fullPath, file);
    return;
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @returns {Promise<FileSystemEntry[]>} */
  const readSome = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let some = await readSome(); some.length > 0; some = await readSome()) {
    for (const inner of some) await addEntry(inner, tree);
  }
}

/** Call it while the drop is handled: its items do not last. @param {DataTransfer} transfer */
export async function treeOfDrop(transfer) {
  const items = [...transfer.items].map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
  /** @type {FileTree} */
  const tree = new Map();
  for (const item of items) {
    if (item instanceof File) addFile(tree, item.name, item);
    else if (item) await addEntry(item, tree);
  }
  return tree;
}

/** From an <input type="file">. @param {Iterable<File>} files */
export function treeOfInput(files) {
  /** @type {FileTree} */
  const tree = new Map();
  for (const file of files) {
    const path = file.webkitRelativePath || file.name;
    if (!path.split('/').some(isSkipped)) addFile(tree, path, file);
  }
  return tree;
}

/** Files that can be read and not written. @implements {Source} */
export class TreeSource {
  /** @param {FileTree} tree */
  constructor(tree) {
    this.tree = tree;
  }

  /**
   * @param {string} path
   * @param {Tell} tell
   */
  async look(path, tell) {
    const file = this.tree.get(path);
    if (!file) return this.#folder(path, tell);
    return { bytes: new Uint8Array(await file.arrayBuffer()), stamp: stampOf(file) };
  }

  /**
   * @param {string} path
   * @param {Tell} tell
   */
  lookNow(path, tell) {
    const file = this.tree.get(path);
    if (!file) return this.#folder(path, tell);
    const url = URL.createObjectURL(file);
    try {
      return { bytes: getNow(url).bytes, stamp: stampOf(file) };
    } finally {
      URL.revokeObjectURL(url);
    }
  }

  /**
   * @param {string} path
   * @param {Tell} tell
   */
  #folder(path, tell) {
    const start = path.replace(/\/?$/, '/');
    const below = [...this.tree].filter(([name]) => name.startsWith(start));
    if (below.length === 0 && path !== '/') return null;
    return tellTree(
      path,
      below.map(([name, file]) => [
        name.slice(start.length),
        { size: file.size, stamp: stampOf(file) },
      ]),
      tell,
    );
  }
}

/** A folder on disk, which is saved into. */
export class FolderSource extends TreeSource {
  /**
   * @param {FileSystemDirectoryHandle} handle
   * @param {FileTree} tree
   */
  constructor(handle, tree) {
    super(tree);
    this.handle = handle;
  }

  /** @param {string} path */
  async stamp(path) {
    try {
      this.tree.set(path, await (await this.#file(path, false)).getFile());
    } catch (error) {
      if (!['NotFoundError', 'TypeMismatchError'].includes(/** @type {Error} */ (error).name))
        throw error;
      this.tree.delete(path);
    }
    const file = this.tree.get(path);
    return file ? stampOf(file) : null;
  }

  /**
   * The browser writes to another name, and renames that when it is closed.
   * @param {string} path
   * @param {Uint8Array} bytes
   */
  async save(path, bytes) {
    const stream = await (await this.#file(path, true)).createWritable();
    await stream.write(/** @type {Uint8Array<ArrayBuffer>} */ (bytes));
    await stream.close();
  }

  /**
   * @param {string} path
   * @param {boolean} create
   */
  async #file(path, create) {
    let folder = this.handle;
    for (const name of folderOf(path).split('/').filter(Boolean))
      folder = await folder.getDirectoryHandle(name, { create });
    return folder.getFileHandle(nameOf(path), { create });
  }
}
