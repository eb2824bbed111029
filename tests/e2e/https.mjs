// Sites of our own to fetch from, on 127.0.0.1, with a certificate made for this run.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';

/** A site whose `pages` are bodies, or functions that answer for themselves. The rest is 404. */
export async function serve(context, protocol, options) {
  const site = { pages: {}, requests: [] };
  const server = (protocol === 'https' ? https : http).createServer(options, (request, response) => {
    site.requests.push(request.url);
    const page = site.pages[request.url];
    if (typeof page === 'function') page(response);
    else response.writeHead(page === undefined ? 404 : 200).end(page);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  context.after(() => {
    server.close();
    server.closeAllConnections();
  });
  site.url = (path) => `${protocol}://127.0.0.1:${server.address().port}${path}`;
  return site;
}

export function makeCertificate(folder, name, address = '127.0.0.1') {
  const request =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 ' +
    `-subj /CN=${name} -addext subjectAltName=IP:${address} -keyout ${name}.key -out ${name}.pem`;
  execFileSync('openssl', request.split(' '), { cwd: folder.root, stdio: 'pipe' });
  return { key: folder.bytes(`${name}.key`), cert: folder.bytes(`${name}.pem`) };
}

/** An https site that the programs run in this folder trust, and reach with no proxy. */
export async function serveTrusted(folder, context) {
  const site = await serve(context, 'https', makeCertificate(folder, 'site'));
  for (const key of Object.keys(folder.env)) {
    if (/proxy|^CURL_|^SSL_CERT/i.test(key)) delete folder.env[key];
  }
  folder.env.SSL_CERT_FILE = folder.path('site.pem');
  return site;
}
