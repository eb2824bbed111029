/**
 * Files from a web server. A path is that of an address on one origin.
 *
 * HTTP cannot list a folder. So a folder needs either the `ensemble.files.json` that `ensemble web`
 * writes, with the size of each file below it, or the page of links that some servers make up.
 */
import { tellTree } from './files.js';

const LISTING = 'ensemble.files.json';

/** @typedef {import('./cache.js').Entry} Entry */
/** @typedef {import('./cache.js').Source} Source */
/** @typedef {import('./cache.js').Tell} Tell */
/** @typedef {{status: number, type: string, tag?: string | null, bytes: Uint8Array}} Answer */

/**
 * It blocks the page, so it is only for the few files that could not be foreseen.
 * @param {string} url
 * @returns {Answer}
 */
export function getNow(url) {
  const request = new XMLHttpRequest();
  request.open('GET', url, false);
  request.overrideMimeType('text/plain; charset=x-user-defined'); // a character a byte
  request.send();
  const text = request.responseText;
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const [type, tag] = ['content-type', 'etag'].map((name) => request.getResponseHeader(name));
  return { status: request.status, type: type ?? '', tag, bytes };
}

/** @param {string} url */
async function get(url) {
  const response = await fetch(url, { cache: 'no-cache' });
  const bytes = new Uint8Array(await response.arrayBuffer());
  return { status: response.status, type: response.headers.get('content-type') ?? '', bytes };
}

/** Some hosts say 403 for what they lack, and some send their front page. @param {Answer} answer */
function isFile({ status, type }) {
  if (status >= 500 || status === 401) throw new Error(`the server answered ${status}`);
  return status === 200 && !type.startsWith('text/html');
}

/** The names that a server's own page for a folder links to. @param {Uint8Array} page */
function linkedNames(page) {
  const links = new DOMParser().parseFromString(new TextDecoder().decode(page), 'text/html').links;
  const names = [...links].map(
    (link) => /^(?:\.\/)?([^/?#:]+)\/?$/.exec(link.getAttribute('href') ?? '')?.[1],
  );
  return names.flatMap((name) => (name && !name.startsWith('.') ? [decodeURIComponent(name)] : []));
}

/** A file at any address. @param {string} url */
export async function download(url) {
  const answer = await get(url);
  if (!isFile(answer)) throw new Error(`the server answered ${answer.status}, with no model`);
  return answer.bytes;
}

/** @implements {Source} */
export class Site {
  /** @param {string} origin */
  constructor(origin) {
    this.origin = origin;
  }

  /**
   * The site and the path of an address, which may be relative to the page.
   * @param {string} address
   */
  static of(address) {
    const url = new URL(address, document.baseURI);
    return { site: new Site(url.origin), path: decodeURIComponent(url.pathname) };
  }

  /**
   * @param {string} path
   * @param {Tell} tell
   */
  async look(path, tell) {
    const search = this.#search(path, tell);
    let step = search.next();
    while (!step.done) step = search.next(await get(step.value));
    return step.value;
  }

  /**
   * @param {string} path
   * @param {Tell} tell
   */
  lookNow(path, tell) {
    const search = this.#search(path, tell);
    let step = search.next();
    while (!step.done) step = search.next(getNow(step.value));
    return step.value;
  }

  /**
   * It yields each address that it needs, so that it can be run with and without waiting.
   * @param {string} path
   * @param {Tell} tell
   * @returns {Generator<string, Entry | null, Answer>}
   */
  *#search(path, tell) {
    const url = this.origin + path.split('/').map(encodeURIComponent).join('/');
    if (/\.\w+$/.test(path)) {
      const file = yield url;
      if (isFile(file)) return { bytes: file.bytes };
      if (/\.(json|glb|gltf|bin|png|jpe?g|webp)$/i.test(path)) return null;
    }
    const folder = url.replace(/\/?$/, '/');
    const listing = yield folder + LISTING;
    if (isFile(listing)) {
      const sizes = Object.entries(JSON.parse(new TextDecoder().decode(listing.bytes)).files);
      return tellTree(
        path,
        sizes.map(([name, size]) => [name, { size: Number(size) }]),
        tell,
      );
    }
    const page = yield folder;
    const names = page.status === 200 ? linkedNames(page.bytes) : [];
    return names.some((name) => /\.(glb|gltf|json|png)$/i.test(name) || !name.includes('.'))
      ? { names }
      : null;
  }
}
