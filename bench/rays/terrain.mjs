// The input of the ray benchmark: rolling hills, rays over them, and walks across them.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Document, NodeIO } from '@gltf-transform/core';

/**
 * @typedef {object} Sizes
 * @property {number} rows of cells; there are twice as many columns
 * @property {number} cell in metres
 * @property {number} rays of each of the two kinds
 * @property {number} walkers
 */

export const TICKS = 120; // of a walk, as in side.h
export const SPEED = 4;

/**
 * Hills, knolls and bumps, in metres. Hardly any of it is steeper than 30°.
 * @type {(x: number, z: number) => number}
 */
export const heightAt = (x, z) =>
  9 * Math.sin(x / 47 + 1) * Math.cos(z / 39) +
  2.5 * Math.sin(x / 17 + z / 23) * Math.sin(z / 13 - x / 41) +
  0.2 * Math.sin(x / 1.9 - z / 3.1) * Math.cos(z / 1.7 + x / 4.3);

/** @param {Sizes} sizes */
function makeMesh({ rows, cell }) {
  const columns = 2 * rows;
  const positions = [];
  const indices = [];
  for (let row = 0; row <= rows; row++) {
    for (let column = 0; column <= columns; column++) {
      const [x, z] = [(column - rows) * cell, (row - rows / 2) * cell];
      positions.push(x, heightAt(x, z), z);
      const here = row * (columns + 1) + column;
      const below = here + columns + 1;
      if (row < rows && column < columns) indices.push(here, below, below + 1);
      if (row < rows && column < columns) indices.push(here, below + 1, here + 1);
    }
  }
  return { positions: new Float32Array(positions), indices: new Uint32Array(indices) };
}

/** @type {(mesh: ReturnType<typeof makeMesh>) => Promise<Uint8Array>} */
function asModel({ positions, indices }) {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = () => document.createAccessor().setBuffer(buffer);
  const up = positions.map((_, i) => (i % 3 === 1 ? 1 : 0));
  const primitive = document
    .createPrimitive()
    .setAttribute('POSITION', accessor().setType('VEC3').setArray(positions))
    .setAttribute('NORMAL', accessor().setType('VEC3').setArray(up))
    .setIndices(accessor().setArray(indices));
  const node = document.createNode().setMesh(document.createMesh().addPrimitive(primitive));
  document.createScene().addChild(node);
  return new NodeIO().writeBinary(document);
}

/**
 * A ray is its start and its direction, of unit length. A walk is where it is dropped from, and its
 * heading. All are floats, which every side can hold exactly.
 * @type {(folder: string, sizes: Sizes) => Promise<void>}
 */
export async function writeInput(folder, sizes) {
  let state = 1;
  const between = (/** @type {number} */ low, /** @type {number} */ high) =>
    low + ((high - low) * (state = (state * 48271) % 2147483647)) / 2147483647;
  const depth = sizes.rows * sizes.cell;
  const spot = (/** @type {number} */ above, border = 0) => {
    const x = between(border - depth, depth - border);
    const z = between(border - depth / 2, depth / 2 - border);
    return [x, heightAt(x, z) + above, z];
  };
  const heading = (/** @type {number} */ rise) => {
    const [turn, level] = [between(0, 2 * Math.PI), Math.sqrt(1 - rise * rise)];
    return [level * Math.cos(turn), rise, level * Math.sin(turn)];
  };
  const towardGround = () => {
    const from = spot(between(1, 20));
    const way = spot(0).map((part, axis) => part - from[axis]);
    return [...from, ...way.map((part) => part / Math.hypot(...way))];
  };
  const anyWay = () => [...spot(between(1, 20)), ...heading(between(-1, 1))];
  const walk = () => [...spot(0.2, (SPEED * TICKS) / 60 + 1), ...heading(0)];
  const floats = (/** @type {number} */ length, /** @type {() => number[]} */ make) =>
    new Float32Array(Array.from({ length }, make).flat());

  const mesh = makeMesh(sizes);
  const files = {
    ...mesh,
    'terrain.glb': await asModel(mesh),
    aimed: floats(sizes.rays, towardGround),
    stray: floats(sizes.rays, anyWay),
    walks: floats(sizes.walkers, walk),
  };
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(folder, name), bytes);
}
