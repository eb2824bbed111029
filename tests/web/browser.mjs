// Real Chromium, and a server on loopback that gives it the package and a test's own files.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join, resolve } from 'node:path';
import { after } from 'node:test';
import { chromium } from 'playwright-core';

export const PACKAGE = resolve(process.env.ENSEMBLE_WEB ?? 'build/web/package');
const TYPES = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.json': 'application/json',
  '.wasm': 'application/wasm',
};

/** More may be added until the first page is opened. */
export const browserFlags = [
  '--use-angle=swiftshader',
  '--enable-unsafe-swiftshader',
  '--disable-background-networking',
];

let browser;
const servers = [];

after(async () => {
  await (await browser)?.close();
  for (const server of servers) {
    server.closeAllConnections();
    server.close();
  }
});

/**
 * Gives the server's address. A route is a path's start with a folder, or a whole path with a
 * function of the request and the response. The package is at /ensemble/.
 */
export async function serve(routes) {
  const all = Object.entries({ '/ensemble/': PACKAGE, ...routes }).sort(
    ([a], [b]) => b.length - a.length,
  );
  const server = createServer(async (request, response) => {
    const path = decodeURIComponent(new URL(request.url, 'http://127.0.0.1').pathname);
    const [start, target] =
      all.find(([key, value]) =>
        typeof value === 'function' ? path === key : path.startsWith(key),
      ) ?? [];
    if (typeof target === 'function') return target(request, response);
    const bytes =
      target && (await readFile(join(target, path.slice(start.length))).catch(() => null));
    response.writeHead(bytes ? 200 : 404, {
      'content-type': TYPES[extname(path)] ?? 'application/octet-stream',
    });
    return response.end(bytes ?? '');
  });
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

/** A route that answers with a page whose body fills the window. */
export const html = (body) => (request, response) => {
  response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' });
  response.end(`<!doctype html><style>html, body { margin: 0; height: 100% }</style>${body}`);
};

export const EDITOR_PAGE = html('<script type="module" src="/ensemble/editor.js"></script>');

/** A page with storage of its own. `page.errors` gathers what its scripts throw. */
export async function openPage(options = {}) {
  browser ??= chromium.launch({
    executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium',
    args: browserFlags,
  });
  const context = await (
    await browser
  ).newContext({ viewport: { width: 1024, height: 640 }, ...options });
  const page = await context.newPage();
  page.setDefaultTimeout(120_000);
  page.errors = [];
  page.on('pageerror', (error) => page.errors.push(error));
  return page;
}
