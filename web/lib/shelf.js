/** What the browser keeps for one project between visits, in IndexedDB. */

const DATABASE = 'ensemble';
const STORE = 'kept';

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @type {Promise<IDBDatabase> | undefined} */
let database;

function openDatabase() {
  const request = indexedDB.open(DATABASE, 1);
  request.onupgradeneeded = () => request.result.createObjectStore(STORE);
  return resultOf(request);
}

/**
 * @template T
 * @param {T} nothing The result where the browser keeps nothing.
 * @param {(store: IDBObjectStore) => Promise<T>} read
 */
async function reading(nothing, read) {
  try {
    return await read((await (database ??= openDatabase())).transaction(STORE).objectStore(STORE));
  } catch {
    return nothing;
  }
}

/** @template T */
export class Shelf {
  /** @param {string[]} name */
  constructor(...name) {
    this.name = name;
  }

  /** @returns {Promise<Map<string, T>>} */
  all() {
    return reading(new Map(), async (store) => {
      const [keys, values] = await Promise.all([
        this.#keysIn(store),
        resultOf(store.getAll(this.#range)),
      ]);
      return new Map(keys.map((key, index) => [key, values[index]]));
    });
  }

  /** It reads no value, which for many picked files takes seconds. @returns {Promise<string[]>} */
  keys() {
    return reading([], (store) => this.#keysIn(store));
  }

  /**
   * @param {string} key
   * @returns {Promise<T | undefined>}
   */
  get(key) {
    return reading(undefined, (store) => resultOf(store.get([...this.name, key])));
  }

  /**
   * Changes are made in the order in which they are asked for.
   * @param {string} key
   * @param {T | undefined} value Undefined takes it away.
   * @returns {Promise<void>}
   */
  async put(key, value) {
    const transaction = (await (database ??= openDatabase())).transaction(STORE, 'readwrite');
    const store = transaction.objectStore(STORE);
    if (value === undefined) store.delete([...this.name, key]);
    else store.put(value, [...this.name, key]);
    transaction.commit();
    return new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve();
      transaction.onabort = () => reject(transaction.error);
    });
  }

  /** An array sorts after every string. */
  get #range() {
    return IDBKeyRange.bound([...this.name, ''], [...this.name, []]);
  }

  /** @param {IDBObjectStore} store */
  async #keysIn(store) {
    const keys = /** @type {string[][]} */ (await resultOf(store.getAllKeys(this.#range)));
    return keys.map((key) => key[this.name.length]);
  }
}
