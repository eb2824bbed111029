/** Getting all that a level needs, before the program that shows it starts. */
import { download } from './site.js';

/**
 * How to load a level: see web/wasm/loading.h. Paths are those of the program's files.
 * @typedef {object} LoadOptions
 * @property {string | null} path
 * @property {string} [project]
 * @property {Record<string, string>} [libraries]
 * @property {string[]} [presets]
 */

/**
 * Downloads each https library that the program misses, to where it looks for it. One that cannot
 * be had stays a problem of the level. Returns a function that waits for those under way, and says
 * whether there were any.
 * @param {import('./program.js').Program} program
 * @param {import('./cache.js').CachedFiles} files
 */
export function serveRemoteLibraries(program, files) {
  /** @type {Set<string>} */
  const asked = new Set();
  /** @type {Promise<unknown>[]} */
  const downloads = [];
  program.onRemote = (path, url) => {
    if (asked.has(url)) return;
    asked.add(url);
    downloads.push(download(url).then((bytes) => files.put(path, bytes), () => {}));
  };
  return async () => (await Promise.all(downloads.splice(0))).length > 0;
}

/**
 * @param {import('./program.js').Program} program
 * @param {import('./cache.js').CachedFiles} files
 * @param {LoadOptions} options
 * @param {AbortSignal} signal
 */
export async function gatherLevel(program, files, options, signal) {
  program.files = files;
  const finishDownloads = serveRemoteLibraries(program, files);
  do {
    await files.settle(() => program.call('web_try_level', JSON.stringify(options)), signal);
  } while (await finishDownloads());
  signal.throwIfAborted();
  return finishDownloads;
}
