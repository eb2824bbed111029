// Starts Chromium on page.mjs, with no driver in between, and serves it its files on loopback.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

export const CHROMIUM = process.env.CHROMIUM ?? '/usr/bin/chromium';
const PATIENCE = 120_000;
const FLAGS = [
  '--headless',
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []), // as root it does not start otherwise
  '--no-first-run',
  '--use-angle=swiftshader',
  '--enable-unsafe-swiftshader',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-default-apps',
  '--disable-extensions',
  '--disable-sync',
  '--no-proxy-server',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];
const IMPORTS = { three: '/three/build/three.module.js', 'three/addons/': '/three/examples/jsm/' };
const PAGE = `<!doctype html>
<script type="importmap">${JSON.stringify({ imports: IMPORTS })}</script>
<script type="module" src="/page.mjs"></script>`;

const near = (/** @type {string} */ path) => fileURLToPath(new URL(path, import.meta.url));

/** @typedef {{level: string, kit: string, ours: string, theirs: string}} Files */

/** @type {(path: string, files: Files) => string | Buffer} */
function contentOf(path, files) {
  if (path === '/') return PAGE;
  const [, first, ...rest] = path.split('/');
  /** @type {Record<string, string>} */
  const places = {
    'page.mjs': near('page.mjs'),
    'level.json': files.level,
    'ours.png': files.ours,
    kit: files.kit,
    three: near('../../node_modules/three'),
  };
  return readFileSync(join(places[first], ...rest));
}

/**
 * The time is from the start of the process until `files.theirs` is written.
 * @type {(files: Files, profile: string) => Promise<{milliseconds: number, overlap: number}>}
 */
export async function drawInChromium(files, profile) {
  let saved = NaN;
  const server = createServer(async (request, response) => {
    const path = new URL(request.url ?? '/', 'http://127.0.0.1').pathname;
    try {
      if (path === '/picture') {
        writeFileSync(files.theirs, await buffer(request));
        saved = performance.now();
      } else if (path === '/verdict') {
        server.emit('verdict', JSON.parse(String(await buffer(request))));
      } else {
        if (extname(path).endsWith('js')) response.setHeader('content-type', 'text/javascript');
        response.write(contentOf(path, files));
      }
    } catch {
      response.statusCode = 404;
    }
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());

  const args = [...FLAGS, `--user-data-dir=${profile}`, `http://127.0.0.1:${port}/`];
  const start = performance.now();
  // Its children outlive it, and write to the profile. The pipe closes when the last has ended.
  const browser = spawn(CHROMIUM, args, { stdio: ['ignore', 'ignore', 'pipe'] });
  browser.stderr.resume();
  const closed = once(browser, 'close');
  closed.then(() => server.emit('verdict', { error: 'Chromium ended early' }));
  try {
    const signal = AbortSignal.timeout(PATIENCE);
    const [{ error, overlap }] = await once(server, 'verdict', { signal });
    if (error) throw new Error(error);
    return { milliseconds: saved - start, overlap };
  } finally {
    browser.kill();
    await closed;
    server.closeAllConnections();
    server.close();
  }
}
