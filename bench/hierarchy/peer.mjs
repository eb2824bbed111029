// three.js's side of the hierarchy benchmark. It takes the same words as ours.c.
import { readFileSync, writeFileSync } from 'node:fs';
import { Object3D } from 'three';

const ROUNDS = 15;
const [mode, snapshot, output] = process.argv.slice(2);

/** @type {Map<string, Object3D>} */
const byId = new Map();
for (const { id, components } of JSON.parse(readFileSync(snapshot, 'utf8')).entities) {
  const node = new Object3D();
  const { position, rotation, scale } = components.Transform.value;
  node.position.fromArray(position);
  node.quaternion.fromArray(rotation);
  node.scale.fromArray(scale);
  byId.get(components.Parent?.value.parentId)?.add(node);
  byId.set(id, node);
}
const nodes = [...byId.values()];
const moved = mode === 'all' ? nodes : [nodes[0]];

const times = [];
for (let round = 0; round < ROUNDS; round++) {
  const start = process.cpuUsage();
  for (const node of moved) node.position.x += 0.25;
  nodes[0].updateMatrixWorld();
  const { user, system } = process.cpuUsage(start);
  times.push((user + system) / 1000);
}
writeFileSync(output, new Float64Array(nodes.flatMap((node) => node.matrixWorld.elements)));
console.log(JSON.stringify({ milliseconds: times.sort((a, b) => a - b)[ROUNDS >> 1] }));
