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

/** @template T */
export class Shelf {
  /** @param {string[]} name */
  constructor(...name) {
    this.name = name;
  }

  /** Empty where the browser keeps nothing. @returns {Promise<Map<string, T>>} */
  async all() {
    try {
      const store = (await (database ??= openDatabase())).transaction(STORE).objectStore(STORE);
      // An array sorts after every string.
      const range = IDBKeyRange.bound([...this.name, ''], [...this.name, []]);
      const [keys, values] = await Promise.all([
        resultOf(store.getAllKeys(range)),
        resultOf(store.getAll(range)),
      ]);
      return new Map(
        keys.map((key, index) => [/** @type {string[]} */ (key)[this.name.length], values[index]]),
      );
    } catch {
      return new Map();
    }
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
}
