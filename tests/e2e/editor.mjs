// What the editor's end-to-end tests share: a kit of boxes, the editor in a window, and the way
// from a place in the world to its pixel. Starting an editor is dear, so a test has many steps.
import { existsSync } from 'node:fs';
import { assert, built, PROGRAM } from './support.mjs';
import { openWindow } from './window.mjs';

// ---- Vectors ----

export const add = (a, b) => a.map((part, i) => part + b[i]);
export const times = (a, factor) => a.map((part) => part * factor);
export const minus = (a, b) => add(a, times(b, -1));
export const dot = (a, b) => a.reduce((sum, part, i) => sum + part * b[i], 0);
export const unit = (a) => times(a, 1 / Math.hypot(...a));
export const cross = ([a, b, c], [x, y, z]) => [b * z - c * y, c * x - a * z, a * y - b * x];

/** About the axis numbered 0, 1 or 2, by the right hand. */
export function turnAbout(axis, degrees, vector) {
  const [first, second, angle] = [(axis + 1) % 3, (axis + 2) % 3, (degrees * Math.PI) / 180];
  const turned = [...vector];
  turned[first] = vector[first] * Math.cos(angle) - vector[second] * Math.sin(angle);
  turned[second] = vector[first] * Math.sin(angle) + vector[second] * Math.cos(angle);
  return turned;
}

/** By a piece's `rot`. */
export const turn = ([x, y, z] = [0, 0, 0], vector) =>
  turnAbout(1, y, turnAbout(0, x, turnAbout(2, z, vector)));

export function assertNear(actual, expected, tolerance) {
  const miss = Math.hypot(...minus([actual].flat(), [expected].flat()));
  assert(miss <= tolerance, `${actual} is not within ${tolerance} of ${expected}`);
}

// ---- Files ----

/** A GLB. Each box stands on its `at`, and is a child of the one before. */
export function boxes(...parts) {
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((i) => [
    i & 1 ? 0.5 : -0.5,
    i & 2 ? 1 : 0,
    i & 4 ? 0.5 : -0.5,
  ]);
  const triangles = [...'046062137175015054267273023031457476'].map(Number);
  const positions = Buffer.from(new Float32Array(corners).buffer);
  const data = Buffer.concat([positions, Buffer.from(triangles)]);
  const text = JSON.stringify({
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: parts.map(({ name, at, size }, i) => ({
      name,
      mesh: 0,
      translation: at,
      scale: size,
      children: i + 1 < parts.length ? [i + 1] : undefined,
    })),
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1 }] }],
    accessors: [
      { bufferView: 0, componentType: 5126, type: 'VEC3', count: 8 },
      { bufferView: 1, componentType: 5121, type: 'SCALAR', count: 36 },
    ],
    bufferViews: [
      { buffer: 0, byteLength: 96 },
      { buffer: 0, byteOffset: 96, byteLength: 36 },
    ],
    buffers: [{ byteLength: data.length }],
  });
  const json = Buffer.from(text.padEnd(4 * Math.ceil(text.length / 4)));
  const words = (...numbers) => Buffer.from(new Uint32Array(numbers).buffer);
  return Buffer.concat([
    ...[Buffer.from('glTF'), words(2, 28 + json.length + data.length)],
    ...[words(json.length), Buffer.from('JSON'), json],
    ...[words(data.length), Buffer.from('BIN\0'), data],
  ]);
}

/** "crate" is a cube one metre across. "crane" is another, with a third 2 m up and 2 m east. */
export function writeKit(folder, path = 'kit') {
  folder.write(`${path}/crate.glb`, boxes({ name: 'crate' }));
  folder.write(`${path}/crane.glb`, boxes({ name: 'base' }, { name: 'hook', at: [2, 2, 0] }));
}

export const crate = (id, at, more) => ({ id, mesh: 'crate', at, ...more });

/** With a comment, which must survive, and a line for each piece. */
export function levelText(pieces, members) {
  const head = { name: 'yard', libraries: [{ name: 'kit', url: 'kit' }], ...members };
  return [
    '// Mind the gap.',
    '{',
    ...Object.entries(head).map(([key, value]) => `  "${key}": ${JSON.stringify(value)},`),
    '  "pieces": [',
    pieces.map((piece) => `    ${JSON.stringify(piece)}`).join(',\n'),
    '  ]',
    '}\n',
  ].join('\n');
}

/** The ids that an editor makes end in a tag that it picks by chance. This writes it as "-tag". */
export const plainTags = (text) => text.replace(/-[b-z][2-9][b-z]{2}\b/g, '-tag');

export const parseLevel = (text) => JSON.parse(plainTags(text).replace(/^\/\/.*/, ''));
export const byId = (list) => Object.fromEntries(list.map((item) => [item.id, item]));

// ---- The editor ----

/** A panel's place, for one that a test has no use for. */
export const HIDDEN = { hidden: true };
export const NO_BOTTOM = { Problems: HIDDEN, Log: HIDDEN, Scenarios: HIDDEN, Animation: HIDDEN };

const PREFERENCES = '.state/ensemble/editor.json';

/** The editor's preferences. */
export function smallLayout(panels) {
  // Software rendering pays by the pixel, so the window is small, and its sides are narrow.
  const open = { collapsed: false, share: 1 };
  const places = { Palette: open, Outliner: open, Problems: open, Log: open, Animation: open };
  const layout = { left: 190, right: 280, bottom: 80, panels: { ...places, ...panels } };
  return { shadows: false, layout };
}

/**
 * Resolves to a window as in window.mjs, with the methods below. Besides that one's options, it
 * takes the places of `panels`, and a `program` to run instead of the command.
 */
export async function openEditor(folder, context, args, { program, panels, ...options } = {}) {
  if (!existsSync(folder.path(PREFERENCES))) folder.write(PREFERENCES, smallLayout(panels));
  const window = await openWindow(folder, context, program ?? PROGRAM, args, {
    width: 880,
    height: 560,
    // Mesa compiles each shader once for all the tests.
    env: { MESA_SHADER_CACHE_DIR: built('tests/e2e/shaders'), LP_NUM_THREADS: '0' },
    ...options,
  });
  return Object.assign(window, methods, { folder, context });
}

export const methods = {
  /** A subtest, which starts with no tool in use and nothing selected. */
  step(name, body) {
    return this.context.test(name, async () => {
      await this.key('Escape', 'Escape');
      await body();
    });
  },

  /** The editor settles after each action, so there is nothing to wait for. */
  async find(query) {
    const [widget] = this.all(query);
    if (widget) return widget;
    const shown = this.all().map(({ path, label }) => `${path}/${label}`);
    throw new Error(`there is no "${query}" among:\n${shown.join('\n')}`);
  },

  /** The labels of the widgets of a kind, under a path that starts so. */
  labels(kind, path = '') {
    return this.all()
      .filter((widget) => widget.kind === kind && widget.path.startsWith(path))
      .map(({ label }) => label);
  },

  /** Waits for any widget whose label or value matches, as after a change on disk. */
  says(pattern) {
    const isSaid = ({ label, value }) => pattern.test(label) || pattern.test(value ?? '');
    return this.until(String(pattern), () => this.all().find(isSaid));
  },

  selection() {
    return this.all()
      .filter(({ path, value }) => path.startsWith('Outliner') && value === 'selected')
      .filter(({ kind }) => kind === 'row')
      .map(({ label }) => label);
  },

  /** In the outliner. */
  async select(first, ...others) {
    await this.click(`Outliner/Items/${first}`);
    for (const id of others) await this.click(`Outliner/Items/${id}`, { keys: 'ctrl' });
  },

  async clickEach(...places) {
    for (const place of places) await this.click(place);
  },

  /** From a choice's list. */
  choose(field, option) {
    return this.clickEach(field, `Options/${option}`);
  },

  camera() {
    const [{ value, rect }] = this.all('Viewport/Lens');
    return { ...JSON.parse(value), rect };
  },

  pixel(at) {
    const { eye, target, up, fov, orthoHeight, rect } = this.camera();
    const [left, top, width, height] = rect;
    const forward = unit(minus(target, eye));
    const offset = minus(at, eye);
    const seen = orthoHeight || 2 * dot(offset, forward) * Math.tan((fov * Math.PI) / 360);
    return {
      x: left + width / 2 + (dot(offset, cross(forward, up)) * height) / seen,
      y: top + height / 2 - (dot(offset, up) * height) / seen,
    };
  },

  /** Where the ray through a pixel meets a plane. */
  onPlane({ x, y }, origin, normal) {
    const { eye, target, up, fov, rect } = this.camera();
    const [left, top, width, height] = rect;
    const forward = unit(minus(target, eye));
    const size = (2 * Math.tan((fov * Math.PI) / 360)) / height;
    const aside = times(cross(forward, up), (x - left - width / 2) * size);
    const ray = add(add(forward, aside), times(up, (top + height / 2 - y) * size));
    return add(eye, times(ray, dot(minus(origin, eye), normal) / dot(ray, normal)));
  },

  /** A drag with one frame between its ends. */
  pull(from, to, options) {
    return this.drag(from, to, { steps: 1, ...options });
  },

  /** Presses Ctrl+S, and resolves to the file, with its pieces by id. */
  async save(name = 'level.json') {
    await this.key('ctrl+s');
    const level = parseLevel(this.folder.text(name));
    return { ...level, pieces: byId(level.pieces) };
  },

  /** Undoes all that there is, and saves. */
  async undoAll() {
    await this.until('the end of the history', async () => {
      await this.key(...Array(20).fill('ctrl+z'));
      return (await this.find('Toolbar/Undo')).disabled;
    });
    await this.key('ctrl+s');
  },

  /** Sanitizers have their say at the end. */
  async quit() {
    await this.key('ctrl+q');
    await this.until('its end', () => this.end !== undefined);
    assert.equal(this.end, 0, this.stderr);
  },
};
