// An export, as Blender imports it. Run by `./dev blender`.
import { Matrix4 } from 'three';
import { LONG, WITH_SETTINGS, assertImported, exportLevel } from '../e2e/imported.mjs';
import { assert, check } from '../e2e/support.mjs';

// Debian 12's importer still uses numpy.bool, which its NumPy has dropped.
const SCRIPT = `
import bpy, json, numpy, os
numpy.bool = bool
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=os.path.abspath('level.glb'))
bpy.context.view_layer.update()
objects = list(bpy.data.objects)
json.dump({'extras': dict(bpy.context.scene.items()), 'objects': [{
    'name': o.name, 'parent': objects.index(o.parent) if o.parent else -1,
    'mesh': o.data and o.data.name, 'rows': [n for row in o.matrix_world for n in row],
    'extras': dict(o.items()),
} for o in objects]}, open('scene.json', 'w'),
    default=lambda value: value.to_dict() if hasattr(value, 'to_dict') else value.to_list())
`;

// What Blender cannot hold as a property, its importer keeps as a Python literal.
const AS_PYTHON = {
  awkward: "{'large': 1099511627776}",
  wordy: `{'${LONG}': 1}`,
  mixed: "{'list': [1, 'a', [0.5, 2], {}]}",
};

const Z_UP = new Matrix4().makeRotationX(Math.PI / 2);
const Y_UP = Z_UP.clone().invert();

/** Blender 3.4 has no boolean properties. */
const withoutBooleans = (value) =>
  JSON.parse(JSON.stringify(value, (_, part) => (typeof part === 'boolean' ? Number(part) : part)));

check('Blender gets the ids, places, shared meshes and extras', async (folder) => {
  await exportLevel(folder);
  // Blender takes the first Python on the PATH for its own.
  Object.assign(folder.env, { HOME: folder.root, PATH: `/usr/bin:${folder.env.PATH}` });
  const flags = ['--background', '--factory-startup', '-noaudio', '--python-exit-code', '1'];
  await folder.exec('blender', [...flags, '--python-expr', SCRIPT]);

  const { objects, extras } = JSON.parse(folder.text('scene.json'));
  for (const object of objects) {
    object.parent = objects[object.parent];
    object.matrix = new Matrix4().set(...object.rows).premultiply(Y_UP).multiply(Z_UP);
  }
  const byId = assertImported(objects, extras);
  for (const [id, { name }] of Object.entries(byId)) {
    if (Buffer.byteLength(id) <= 63) assert.equal(name, id);
  }
  for (const { id, features, values } of WITH_SETTINGS) {
    const kept = [byId[id].extras.features, byId[id].extras.values];
    if (id in AS_PYTHON) assert.equal(kept[1], AS_PYTHON[id]);
    else assert.deepEqual(withoutBooleans(kept), withoutBooleans([features, values]));
  }
});
