// three-mesh-bvh or Rapier, timed as side.h times the sides in C. Run it in the input's folder:
//
//     node peer.mjs three-mesh-bvh|Rapier
import { readFileSync, writeFileSync } from 'node:fs';
import { median } from '../runs.mjs';
import { SPEED, TICKS } from './terrain.mjs';

/**
 * It reads six numbers from `at` on, and writes its own from `to` on.
 * @typedef {(starts: Float32Array, at: number, answers: Float64Array, to: number) => void} Answer
 */

const BUILDS = 5;

const bytesOf = (/** @type {string} */ name) => new Uint8Array(readFileSync(name)).buffer;
const positions = new Float32Array(bytesOf('positions'));
const indices = new Uint32Array(bytesOf('indices'));

/** @type {(name: string, width: number, answer: Answer) => number} */
function timeAnswers(name, width, answer) {
  const starts = new Float32Array(bytesOf(name));
  const count = starts.length / 6;
  const answers = new Float64Array(count * width);
  for (let i = 0; i < count / 10; i++) answer(starts, 6 * i, answers, width * i);
  const began = performance.now();
  for (let i = 0; i < count; i++) answer(starts, 6 * i, answers, width * i);
  const milliseconds = performance.now() - began;
  writeFileSync(`${name}.answers`, answers);
  return milliseconds;
}

const timeRays = (/** @type {Answer} */ cast) => ({
  aimed: timeAnswers('aimed', 1, cast),
  stray: timeAnswers('stray', 1, cast),
});

async function runThreeMeshBvh() {
  const { BufferAttribute, BufferGeometry, DoubleSide, Ray } = await import('three');
  const { MeshBVH } = await import('three-mesh-bvh');
  const builds = Array.from({ length: BUILDS }, () => {
    const geometry = new BufferGeometry();
    geometry.setAttribute('position', new BufferAttribute(positions, 3));
    geometry.setIndex(new BufferAttribute(indices.slice(), 1)); // which it reorders
    const began = performance.now();
    return { tree: new MeshBVH(geometry), milliseconds: performance.now() - began };
  });
  const { tree } = builds[BUILDS - 1];
  const ray = new Ray();
  const rays = timeRays((starts, at, answers, to) => {
    ray.origin.fromArray(starts, at);
    ray.direction.fromArray(starts, at + 3);
    answers[to] = tree.raycastFirst(ray, DoubleSide)?.distance ?? -1;
  });
  return { build: median(builds.map((one) => one.milliseconds)), ...rays };
}

async function runRapier() {
  const { default: RAPIER } = await import('@dimforge/rapier3d-compat');
  await RAPIER.init();
  const world = new RAPIER.World({ x: 0, y: 0, z: 0 });
  world.createCollider(RAPIER.ColliderDesc.trimesh(positions, indices));
  world.step(); // queries see a collider only after this

  const ray = new RAPIER.Ray({ x: 0, y: 0, z: 0 }, { x: 0, y: 0, z: 0 });
  const rays = timeRays((starts, at, answers, to) => {
    ray.origin = { x: starts[at], y: starts[at + 1], z: starts[at + 2] };
    ray.dir = { x: starts[at + 3], y: starts[at + 4], z: starts[at + 5] };
    answers[to] = world.castRay(ray, 1e9, true)?.timeOfImpact ?? -1;
  });

  const [height, radius, gap] = [1.8, 0.3, 0.01];
  const capsule = world.createCollider(RAPIER.ColliderDesc.capsule(height / 2 - radius, radius));
  const controller = world.createCharacterController(gap);
  controller.setMaxSlopeClimbAngle(Math.PI / 4);
  controller.setMinSlopeSlideAngle(Math.PI / 4);
  controller.enableAutostep(0.35, 0.09, false);
  controller.enableSnapToGround(0.35);
  const moved = { x: 0, y: 0, z: 0 };
  const walks = timeAnswers('walks', 3, (starts, at, answers, to) => {
    const middle = { x: starts[at], y: starts[at + 1] + height / 2, z: starts[at + 2] };
    const wish = { x: (starts[at + 3] * SPEED) / 60, y: 0, z: (starts[at + 5] * SPEED) / 60 };
    for (let tick = 0, fall = 0; tick < TICKS; tick++) {
      fall += 9.81 / 60;
      wish.y = -fall / 60;
      capsule.setTranslation(middle);
      controller.computeColliderMovement(capsule, wish);
      controller.computedMovement(moved);
      middle.x += moved.x;
      middle.y += moved.y;
      middle.z += moved.z;
      if (controller.computedGrounded()) fall = 0;
    }
    answers.set([middle.x, middle.y - height / 2 - gap, middle.z], to);
  });
  return { ...rays, walks };
}

console.log(JSON.stringify(await (process.argv[2] === 'Rapier' ? runRapier() : runThreeMeshBvh())));
