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
 * be had stays a problem of the level. Returns a function that gets those missed so far, and says
 * whether there were any.
 * @param {import('./program.js').Program} program
 * @param {import('./cache.js').CachedFiles} files
 */
export function serveRemoteLibraries(program, files) {
  /** @type {Set<string>} */
  const asked = new Set();
  /** @type {[string, string][]} */
  const missed = [];
  program.onRemote = (path, url) => {
    if (!asked.has(url)) missed.push([path, url]);
    asked.add(url);
  };
  return async () => {
    // A site may have brought its own copy meanwhile.
    const wanted = missed.splice(0).filter(([path]) => typeof files.info(path) === 'number');
    await Promise.allSettled(
      wanted.map(async ([path, url]) => files.put(path, await download(url))),
    );
    return wanted.length > 0;
  };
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
