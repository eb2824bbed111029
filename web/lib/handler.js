/** Files from a host's own function. */

/**
 * Gives a file's content, the names in a folder, or null where there is neither.
 * @typedef {(path: string) => Loaded | Promise<Loaded>} Load
 * @typedef {string | Uint8Array | ArrayBuffer | Blob | string[] | null | undefined} Loaded
 */

/**
 * @param {Load} load
 * @returns {import('./cache.js').Source}
 */
export function sourceOfHandler(load) {
  return {
    async look(path) {
      const found = await load(path);
      if (found === null || found === undefined) return null;
      if (Array.isArray(found)) return { names: found };
      return {
        bytes: new Uint8Array(await new Blob([/** @type {BlobPart} */ (found)]).arrayBuffer()),
      };
    },
  };
}
