/** The imports of src/kit/page/decoders.h. A decoder is fetched when a model first needs it. */

/** @typedef {import('./program.js').Program} Program */
/** @typedef {import('./program.js').Imports} Imports */
/** @typedef {{width: number, height: number, rgba: Uint8Array}} Pixels */
/** @typedef {{done: Promise<unknown>, isDone?: boolean, result?: any}} Job */

/** Each adds its functions to the program's imports. */
const DECODERS = {
  meshopt: () => import('./meshopt.js'),
  draco: () => import('./draco.js'),
};

/** An image is known only by its content. @param {Uint8Array} bytes */
function keyOf(bytes) {
  let [first, second] = [0x811c9dc5, 1];
  for (let i = 0; i < bytes.length; i++) {
    first = Math.imul(first ^ bytes[i], 0x01000193);
    second = Math.imul(second ^ (second >>> 15) ^ bytes[i], 0x85ebca6b);
  }
  return `${bytes.length} ${first} ${second}`;
}

/**
 * @param {Program} program
 * @returns {Imports}
 */
export function decoderImports(program) {
  /** @type {Map<string, Job>} */
  const jobs = new Map();

  /**
   * Starts a job once. Until it is done, the files hear that there is something to wait for. One
   * that fails has no result, and that becomes a problem of the model.
   * @param {string} key
   * @param {() => Promise<unknown>} start
   */
  function ask(key, start) {
    /** @type {Job} */
    const job = jobs.get(key) ?? {
      done: start()
        .catch(() => null)
        .then((result) => Object.assign(job, { result, isDone: true })),
    };
    jobs.set(key, job);
    if (!job.isDone) program.files.waitFor?.(job.done);
    return job;
  }

  /**
   * @param {number} address
   * @param {number} size
   */
  function askForImage(address, size) {
    const bytes = program.module.HEAPU8.subarray(address, address + size);
    return ask(keyOf(bytes), async () => {
      const image = bytes.slice();
      return (await import('./images.js')).decodeImage(image);
    });
  }

  return {
    has_decoder(address) {
      const name = /** @type {keyof DECODERS} */ (program.text(address));
      const load = async () =>
        Object.assign(program.imports, await (await DECODERS[name]()).importsFor(program));
      return Boolean(ask(name, load).result);
    },
    has_image: (address, size) => Boolean(askForImage(address, size).isDone),
    image(address, size, width, height, rgba) {
      const pixels = /** @type {Pixels | undefined} */ (askForImage(address, size).result);
      if (pixels?.width !== width || pixels.height !== height) return false;
      program.module.HEAPU8.set(pixels.rgba, rgba);
      return true;
    },
  };
}
