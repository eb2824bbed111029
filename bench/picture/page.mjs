// The peer's side of the picture benchmark, which runs in Chromium: it draws the level with
// three.js and posts the PNG. After that, off the clock, it compares the picture with ours.
/* global createImageBitmap, OffscreenCanvas */
/// <reference lib="dom" />
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { Water } from 'three/addons/objects/Water.js';

/**
 * @typedef {object} Piece
 * @property {string} [mesh]
 * @property {number[]} [at]
 * @property {number[]} [rot]
 * @property {Record<string, any>} [features]
 */

const [WIDTH, HEIGHT] = [1280, 720];
const SUPERSAMPLING = 2;
const SHADOW_SIZE = 2048;
const { degToRad } = THREE.MathUtils;

/** @type {{pieces: Piece[]}} */
const { pieces } = await (await fetch('/level.json')).json();
const place = (/** @type {Piece} */ piece) => new THREE.Vector3().fromArray(piece.at ?? [0, 0, 0]);

/** @type {(name: string) => Record<string, any>} */
function feature(name) {
  const piece = pieces.find((one) => one.features?.[name]) ?? {};
  return { ...piece.features?.[name], at: place(piece) };
}

const loader = new GLTFLoader();
/** @type {(piece: Piece) => Promise<THREE.Object3D>} */
async function loadModel(piece) {
  const { scene: model } = await loader.loadAsync(`/kit/${piece.mesh}.glb`);
  const [x, y, z] = (piece.rot ?? [0, 0, 0]).map(degToRad);
  model.position.copy(place(piece));
  model.rotation.set(x, y, z, 'YXZ');
  model.traverse((part) => (part.castShadow = part.receiveShadow = true));
  return model;
}

function makeCamera() {
  const { at, distance, heading, elevation } = feature('camera');
  const camera = new THREE.PerspectiveCamera(50, WIDTH / HEIGHT, 0.5, 2000);
  const [fromUp, fromSouth] = [90 - elevation, 90 - heading].map(degToRad);
  camera.position.setFromSphericalCoords(distance, fromUp, fromSouth);
  camera.position.add(at);
  camera.lookAt(at);
  return camera;
}

/** @type {(models: THREE.Object3D) => THREE.DirectionalLight} */
function makeSun(models) {
  const { at, intensity } = feature('sun');
  const { center, radius } = new THREE.Box3()
    .setFromObject(models)
    .getBoundingSphere(new THREE.Sphere());
  const sun = new THREE.DirectionalLight('white', Math.PI * intensity);
  sun.target.position.copy(center);
  sun.position.copy(center).addScaledVector(at.normalize(), radius);
  sun.castShadow = true;
  sun.shadow.mapSize.setScalar(SHADOW_SIZE);
  sun.shadow.normalBias = 0.05;
  sun.shadow.radius = 2.6;
  Object.assign(sun.shadow.camera, { left: -radius, right: radius, bottom: -radius, top: radius });
  return sun;
}

/** A small image of ripples that tiles, in place of one to download. */
function makeRipples() {
  const side = 64;
  const texels = new Uint8Array(4 * side * side);
  for (let i = 0; i < side * side; i++) {
    const [u, v] = [i % side, Math.floor(i / side)].map((at) => (2 * Math.PI * at) / side);
    const slope = (/** @type {number} */ phase) => 128 + 20 * Math.sin(phase);
    texels.set([slope(3 * u + Math.sin(2 * v)), slope(5 * v + Math.sin(3 * u)), 255, 255], 4 * i);
  }
  return Object.assign(new THREE.DataTexture(texels, side, side), {
    wrapS: THREE.RepeatWrapping,
    wrapT: THREE.RepeatWrapping,
    magFilter: THREE.LinearFilter,
    minFilter: THREE.LinearFilter,
    needsUpdate: true,
  });
}

function makeWater() {
  const { waterSize } = feature('water');
  const water = new Water(new THREE.PlaneGeometry(waterSize, waterSize), {
    textureWidth: WIDTH,
    textureHeight: HEIGHT,
    waterNormals: makeRipples(),
    sunDirection: feature('sun').at.normalize(),
    waterColor: '#1474a8',
    distortionScale: 1,
  });
  water.rotation.x = -Math.PI / 2;
  water.receiveShadow = true;
  return water;
}

async function draw() {
  const loading = Promise.all(pieces.filter((piece) => piece.mesh).map(loadModel));
  const renderer = new THREE.WebGLRenderer({ antialias: true });
  renderer.setSize(SUPERSAMPLING * WIDTH, SUPERSAMPLING * HEIGHT);
  renderer.toneMapping = THREE.NeutralToneMapping;
  renderer.shadowMap.enabled = true;

  const models = new THREE.Group().add(...(await loading));
  const sun = makeSun(models);
  const fill = feature('light');
  const { at, settings } = feature('lamp');
  const lamp = new THREE.PointLight('#ffcf8f', Math.PI * settings.intensity, settings.range);
  lamp.position.copy(at);
  const scene = new THREE.Scene();
  scene.background = new THREE.Color('#9cc4f0');
  scene.add(models, sun, sun.target, lamp, makeWater());
  scene.add(new THREE.HemisphereLight(fill.diffuse, '#807060', Math.PI * fill.intensity));
  renderer.render(scene, makeCamera());
  return renderer.domElement;
}

/** @type {(image: CanvasImageSource) => OffscreenCanvasRenderingContext2D} */
function onCanvas(image) {
  const canvas = new OffscreenCanvas(WIDTH, HEIGHT);
  const context = canvas.getContext('2d', { willReadFrequently: true });
  if (!context) throw new Error('there is no 2D canvas');
  context.drawImage(image, 0, 0, WIDTH, HEIGHT);
  return context;
}

/**
 * The two shade differently, so this compares where they show wood and sand: the pixels that do in
 * both, over those that do in either.
 * @type {(...pictures: OffscreenCanvasRenderingContext2D[]) => number}
 */
function overlap(...pictures) {
  const images = pictures.map((picture) => picture.getImageData(0, 0, WIDTH, HEIGHT).data);
  const counts = [0, 0, 0];
  for (let i = 0; i < 4 * WIDTH * HEIGHT; i += 4) {
    counts[images.filter((rgba) => rgba[i] > 1.5 * rgba[i + 2] + 20).length]++;
  }
  return counts[2] / (counts[1] + counts[2]);
}

/** @type {(path: string, body: BodyInit) => Promise<Response>} */
const post = (path, body) => fetch(path, { method: 'POST', body });

try {
  const picture = onCanvas(await draw());
  await post('/picture', await picture.canvas.convertToBlob());
  const ours = await createImageBitmap(await (await fetch('/ours.png')).blob());
  await post('/verdict', JSON.stringify({ overlap: overlap(picture, onCanvas(ours)) }));
} catch (error) {
  await post('/verdict', JSON.stringify({ error: String(error) }));
}
