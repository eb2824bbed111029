// glTF-Transform's side of the kit benchmark. It takes the same words as ours.c.
import { NodeIO, getBounds } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import { median } from '../runs.mjs';

/** @import { Document } from '@gltf-transform/core' */

const ROUNDS = 15;

/** @type {(document: Document) => number[]} */
function summarize(document) {
  const scene = document.getRoot().getDefaultScene() ?? document.getRoot().listScenes()[0];
  let corners = 0;
  scene.traverse((node) => {
    for (const primitive of node.getMesh()?.listPrimitives() ?? []) {
      corners += (primitive.getIndices() ?? primitive.getAttribute('POSITION'))?.getCount() ?? 0;
    }
  });
  const { min, max } = getBounds(scene);
  return [corners / 3, ...min, ...max];
}

const io = new NodeIO().registerExtensions(ALL_EXTENSIONS);
const times = [];
/** @type {Document[]} */
let documents = [];
for (let round = 0; round < ROUNDS; round++) {
  const start = performance.now();
  documents = await Promise.all(process.argv.slice(2).map((path) => io.read(path)));
  times.push(performance.now() - start);
}
console.log(JSON.stringify({ models: documents.map(summarize), milliseconds: median(times) }));
