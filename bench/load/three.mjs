// A peer in the load benchmark: what a three.js game does to get a level ready to draw. It checks
// nothing and opens no model, where our side does both. Loading three.js itself is not timed.
import { readFileSync } from 'node:fs';
import * as THREE from 'three';
import { printPeerRun } from './peer.mjs';

/** @import { Piece } from './level.mjs' */

/** @param {string} path */
function load(path) {
  /** @type {{pieces: Piece[]}} */
  const level = JSON.parse(readFileSync(path, 'utf8'));

  /** @type {Map<string, Piece[]>} */
  const byMesh = new Map();
  for (const piece of level.pieces) {
    const group = byMesh.get(piece.mesh);
    if (group) group.push(piece);
    else byMesh.set(piece.mesh, [piece]);
  }

  const [geometry, material] = [new THREE.BufferGeometry(), new THREE.MeshBasicMaterial()];
  const [position, size] = [new THREE.Vector3(), new THREE.Vector3()];
  const [euler, rotation, matrix] = [new THREE.Euler(), new THREE.Quaternion(), new THREE.Matrix4()];
  const radians = THREE.MathUtils.DEG2RAD;
  return [...byMesh].map(([name, pieces]) => {
    const mesh = new THREE.InstancedMesh(geometry, material, pieces.length);
    mesh.name = name;
    for (let i = 0; i < pieces.length; i++) {
      const { at, rot, scale } = pieces[i];
      position.fromArray(at);
      rotation.setFromEuler(euler.set(rot[0] * radians, rot[1] * radians, rot[2] * radians, 'YXZ'));
      if (typeof scale === 'number') size.setScalar(scale);
      else size.fromArray(scale);
      mesh.setMatrixAt(i, matrix.compose(position, rotation, size));
    }
    return mesh;
  });
}

const start = performance.now();
const instanced = load(process.argv[2]);
const milliseconds = performance.now() - start;

printPeerRun(
  milliseconds,
  instanced.map((mesh) => ({ name: mesh.name, matrices: mesh.instanceMatrix.array })),
);
