// A peer in the load benchmark: the level as Babylon instances, on its NullEngine. It checks nothing
// and opens no model. Loading Babylon and making its engine and scene are not timed.
import { readFileSync } from 'node:fs';
import { NullEngine } from '@babylonjs/core/Engines/nullEngine.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import '@babylonjs/core/Meshes/instancedMesh.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { Scene } from '@babylonjs/core/scene.js';
import { printPeerRun } from './peer.mjs';

/** @import { Piece } from './level.mjs' */

/** @type {(path: string, scene: Scene) => Mesh[]} */
function load(path, scene) {
  /** @type {{pieces: Piece[]}} */
  const level = JSON.parse(readFileSync(path, 'utf8'));

  /** @type {Map<string, Mesh>} */
  const meshes = new Map();
  const radians = Math.PI / 180;
  for (const { id, mesh: name, at, rot, scale } of level.pieces) {
    const mesh = meshes.get(name) ?? new Mesh(name, scene);
    meshes.set(name, mesh);
    const instance = mesh.createInstance(id);
    instance.position.fromArray(at);
    instance.rotation.set(rot[0] * radians, rot[1] * radians, rot[2] * radians);
    if (typeof scale === 'number') instance.scaling.setAll(scale);
    else instance.scaling.fromArray(scale);
    instance.computeWorldMatrix(true);
  }
  return [...meshes.values()];
}

Logger.LogLevels = Logger.ErrorLogLevel;
const scene = new Scene(new NullEngine());
const start = performance.now();
const meshes = load(process.argv[2], scene);
const milliseconds = performance.now() - start;

printPeerRun(
  milliseconds,
  meshes.map(({ name, instances }) => {
    return { name, matrices: instances.flatMap((one) => [...one.getWorldMatrix().m]) };
  }),
);
