/** One instance of a compiled program, with its own memory, and what it imports from the page. */
import { decoderImports } from './decoders.js';
import { Status, normalize } from './files.js';

/**
 * As `ensemble check --json` gives it.
 * @typedef {object} Problem
 * @property {'error' | 'warning'} severity
 * @property {string} code
 * @property {string} message
 * @property {string} [path]
 * @property {string} [file]
 * @property {number} [line]
 * @property {number} [column]
 */

/**
 * What Emscripten's script gives.
 * @typedef {{HEAPU8: Uint8Array, HEAPU32: Uint32Array, HEAPF64: Float64Array}
 *   & Record<string, any>} Module
 */

/** @typedef {Record<string, (...numbers: number[]) => number | boolean | void>} Imports */

const missing = () => Status.missing;
const NO_FILES = { info: missing, read: missing, list: missing, write: () => Status.denied };

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

export class Program {
  /** @type {import('./files.js').Files} */
  files = NO_FILES;
  /** @type {(problems: Problem[]) => void} */
  onProblems = () => {};
  /** @type {(paths: string[]) => void} */
  onWatch = () => {};
  /**
   * Hears where a library from the web is looked for.
   * @type {(path: string, url: string) => void}
   */
  onRemote = () => {};
  /**
   * Whoever runs a part of the program adds the functions that the part imports.
   * @type {Imports}
   */
  imports = {
    ...this.#fileImports(),
    ...this.#regexImports(),
    ...decoderImports(this),
    strtod: (text) => Number(this.text(text)),
    tell: (json) => this.onProblems(JSON.parse(this.text(json))),
    remote: (path, url) => this.onRemote(normalize(this.text(path)), this.text(url)),
    watch: (json) => this.onWatch(JSON.parse(this.text(json))),
  };

  /** @param {Module} module */
  constructor(module) {
    this.module = module;
    module.imports = this.imports;
  }

  /** @param {string} name Of a script in the package's `wasm` folder. */
  static async load(name) {
    const { default: instantiate } = await import(
      new URL(`../wasm/${name}.js`, import.meta.url).href
    );
    return new Program(await instantiate());
  }

  /**
   * Calls an exported function. Strings are lent to it for the call, and `null` is NULL.
   * @param {string} name
   * @param {...(number | boolean | string | null)} values
   * @returns {number}
   */
  call(name, ...values) {
    const numbers = values.map((value) =>
      typeof value === 'string' ? this.keep(value) : Number(value),
    );
    try {
      return this.module[`_${name}`](...numbers);
    } finally {
      values.forEach((value, index) => typeof value === 'string' && this.free(numbers[index]));
    }
  }

  /**
   * A copy in the program's memory, with a zero after it, until it is freed.
   * @param {string | Uint8Array} content
   * @returns {number}
   */
  keep(content) {
    const bytes = typeof content === 'string' ? encoder.encode(content) : content;
    const address = this.module._malloc(bytes.length + 1);
    if (!address) throw new RangeError('Ensemble has run out of memory');
    this.module.HEAPU8.set(bytes, address);
    this.module.HEAPU8[address + bytes.length] = 0;
    return address;
  }

  /** @param {number} address */
  free(address) {
    this.module._free(address);
  }

  /** @param {number} address Of a C string; NULL gives "". */
  text(address) {
    const heap = this.module.HEAPU8;
    return address ? decoder.decode(heap.subarray(address, heap.indexOf(0, address))) : '';
  }

  /**
   * Fills a buffer of the program's, and says whether all of the text fits.
   * @param {string} text
   * @param {number} address
   * @param {number} capacity
   */
  fill(text, address, capacity) {
    const heap = this.module.HEAPU8;
    const { read, written } = encoder.encodeInto(
      text,
      heap.subarray(address, address + capacity - 1),
    );
    heap[address + written] = 0;
    return read === text.length;
  }

  /** @returns {Imports} */
  #fileImports() {
    const pathAt = (/** @type {number} */ address) => normalize(this.text(address));
    return {
      file_info: (path, facts) => {
        const info = this.files.info(pathAt(path));
        if (typeof info === 'number') return info;
        this.module.HEAPF64.set([Number(info.isFolder), info.size, info.version], facts / 8);
        return Status.ok;
      },
      file_read: (path, address, size) => {
        const bytes = this.files.read(pathAt(path));
        if (typeof bytes === 'number') return bytes;
        if (bytes.length < size) return Status.failed;
        this.module.HEAPU8.set(bytes.subarray(0, size), address);
        return Status.ok;
      },
      file_list: (folder, result) => {
        const names = this.files.list(pathAt(folder));
        if (typeof names === 'number') return names;
        const address = this.keep(names.map((name) => `${name}/`).join(''));
        this.module.HEAPU32[result / 4] = address;
        return Status.ok;
      },
      file_write: (path, address, size) =>
        this.files.write(pathAt(path), this.module.HEAPU8.slice(address, address + size)),
      file_resolve: (path, address, capacity) =>
        this.fill(pathAt(path), address, capacity) ? Status.ok : Status.failed,
    };
  }

  /** @returns {Imports} */
  #regexImports() {
    /** @type {Map<number, RegExp>} */
    const patterns = new Map();
    let count = 0;
    return {
      regex_compile: (source, why, capacity) => {
        try {
          patterns.set(++count, compilePattern(this.text(source)));
          return count;
        } catch (error) {
          this.fill(/** @type {Error} */ (error).message, why, capacity);
          return 0;
        }
      },
      regex_match: (pattern, text) => patterns.get(pattern)?.test(this.text(text)),
      regex_release: (pattern) => void patterns.delete(pattern),
    };
  }
}

/**
 * By characters, as on the desktop. That mode refuses needless escapes, which the other takes.
 * @param {string} source
 */
function compilePattern(source) {
  try {
    return new RegExp(source, 'u');
  } catch {
    return new RegExp(source);
  }
}
