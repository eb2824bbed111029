// The limits of what is fetched and posted, as in limits.mjs. Both ends are ours, on 127.0.0.1.
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { request } from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { serveTrusted } from '../../e2e/https.mjs';
import { assert } from '../../e2e/support.mjs';
import { useTinyPackage } from '../../e2e/web.mjs';
import { MIB, level, model, times } from './files.mjs';

/** Serves the model.gltf of the folder, and gives the arguments that fetch it. */
async function fetching(folder, context, pages) {
  const site = await serveTrusted(folder, context);
  site.pages = { '/model.gltf': folder.bytes('model.gltf'), ...pages };
  level(folder, { libraries: [{ name: 'web', url: site.url('/model.gltf') }] });
  return ['fetch', 'level.json'];
}

/** With no Content-Length, so that the size shows only as it comes. */
const streamed = (bytes) => (response) => response.write(bytes, () => response.end());

function withBuffers(folder, count, byteLength) {
  const { buffers } = JSON.parse(folder.text(model(folder, {})));
  const more = times(count, (i) => ({ byteLength, uri: `${i}.bin` }));
  model(folder, { buffers: [...buffers, ...more] });
  const page = streamed(Buffer.alloc(byteLength, 1));
  return Object.fromEntries(more.map(({ uri }) => [`/${uri}`, page]));
}

const halfAGibibyte = {
  seconds: 30,
  mebibytes: 2560,
  noiseSeconds: 3,
  refusalSeconds: 10,
  past: [/limit-exceeded/, /512 MiB/],
};

export const network = {
  'the size of a fetched model': {
    ...halfAGibibyte,
    size: 512 * MIB,
    make(folder, size, context) {
      const bytes = Buffer.alloc(size, ' ');
      folder.bytes(model(folder, {})).copy(bytes);
      return fetching(folder, context, { '/model.gltf': streamed(bytes) });
    },
  },
  'the size of a fetched model with its files': {
    ...halfAGibibyte,
    size: 383, // in MiB, which as base64 take a third more
    make: (folder, count, context) => fetching(folder, context, withBuffers(folder, count, MIB)),
  },
  'the files of a fetched model': {
    size: 1024,
    seconds: 30,
    refusalSeconds: 1,
    past: [/limit-exceeded/, /1,?024/],
    make: (folder, count, context) => fetching(folder, context, withBuffers(folder, count, 4)),
  },
  'a save from a browser': {
    size: 256 * MIB,
    seconds: 10,
    mebibytes: 768,
    noiseSeconds: 1,
    past: [/256 MiB/],
    make(folder) {
      useTinyPackage(folder);
      level(folder, {});
      return ['edit', '--browser', '--port', '0', 'level.json'];
    },
    async visit(server, folder, size) {
      const [line] = await once(createInterface(server.stdout), 'line');
      const headers = { 'content-length': size };
      const post = request(`${line.split(' ')[2]}files/a.glb`, { method: 'POST', headers });
      // A refusal comes before the body is read, and may cut it off.
      if (size > 256 * MIB) post.flushHeaders();
      else post.end(Buffer.alloc(size));
      const [response] = await once(post, 'response');
      const answer = { status: Number(response.statusCode !== 200), text: await text(response) };
      post.destroy();
      server.kill('SIGINT');
      if (answer.status === 0) assert.equal(statSync(folder.path('a.glb')).size, size);
      return answer;
    },
  },
};
