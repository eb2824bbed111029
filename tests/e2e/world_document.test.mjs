// The commands on world documents, held to Node's own JSON and SHA-256, Ajv and the glTF validator.
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync, readdirSync, symlinkSync } from 'node:fs';
import { Ajv2020 } from 'ajv/dist/2020.js';
import validator from 'gltf-validator';
import { PROGRAM, assert, check, checkWithData, data, source } from './support.mjs';

const stored = (format) => source(`tests/world/document/format-${format}.json`);
const read = (path) => JSON.parse(readFileSync(path, 'utf8'));
const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');
const codes = ({ problems }) => problems.map((problem) => problem.code);

/** RFC 8785: JavaScript's own numbers, strings and order of strings. */
function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical)}]`;
  if (value === null || typeof value !== 'object') return JSON.stringify(value);
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`)}}`;
}

check('the hash and the fingerprint are those of the canonical form', async (folder) => {
  for (const format of [2, 3]) {
    const { revision, ...rest } = read(stored(format));
    const file = folder.write('w.json', { $schema: 'world.schema.json', ...rest, revision });
    const compiled = await folder.json(['world', 'compile', file]);
    assert.equal(compiled.fingerprint, sha256(canonical(rest)));
    assert.equal(compiled.hash, sha256(canonical({ ...rest, revision })));
    assert.deepEqual(await folder.json(['world', 'export', stored(format), `${format}`]), compiled);
    assert.equal(folder.text(`${format}`), canonical({ ...rest, revision }));
  }
});

check('the schema takes the stored worlds and refuses a misspelt key', async (folder) => {
  const schema = await folder.json(['schema', '--kind', 'world']);
  const validate = new Ajv2020({ strict: true, allowUnionTypes: true }).compile(schema);
  for (const format of [2, 3]) assert.ok(validate(read(stored(format))), `format ${format}`);
  const world = read(stored(2));
  world.places[0].objects[1].hinge.pivto = [0, 0, 0];
  assert.ok(!validate(world));
});

check('an artifact imports as the bytes that it was stored with', async (folder) => {
  for (const [i, artifact] of Object.values(read(stored(3)).models).entries()) {
    const file = folder.write('model.glb', Buffer.from(artifact.glb, 'base64'));
    await folder.run(['world', 'import-model', file, `${i}.json`]);
    assert.deepEqual(read(folder.path(`${i}.json`)), artifact);
  }
});

check('a prepared object can be created as it is', async (folder) => {
  const prepare = (object, status = 0) =>
    folder.json(['world', 'prepare', folder.write('o.json', object)], status);
  const object = await prepare({ entityId: 'ramp', model: '～', hinge: {} });
  assert.match(object.entityId, /^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f-]{16}$/);
  assert.notEqual((await prepare({})).entityId, object.entityId);
  assert.deepEqual([object.mesh, object.scale, object.hinge.seconds], ['model', [1, 1, 1], 0.7]);

  const { revision, hash } = await folder.json(['world', 'compile', stored(3)]);
  const operations = [{ op: 'create', place: 'yard', object }];
  folder.write('t.json', { baseRevision: revision, baseHash: hash, operations });
  const next = await folder.json(['world', 'apply', stored(3), 't.json', 'next.json']);
  assert.deepEqual(next.places, [{ id: 'yard', draws: 4, triangles: 4 }]);
  assert.deepEqual(await folder.json(['world', 'compile', 'next.json']), next);

  const { problems } = await prepare({ model: 'm', material: { texture: 'grid' } }, 1);
  assert.deepEqual([problems[0].path, problems[0].line], ['/material/texture', 4]);
  assert.deepEqual(codes(await prepare({ scale: 2 }, 1)), ['invalid-value']);
  assert.deepEqual(codes(await prepare([], 1)), ['invalid-value']);
});

check('a bad artifact is refused, and nothing is written', async (folder) => {
  const artifact = { ...read(stored(3)).models['～'], sha256: '0'.repeat(64) };
  const args = ['world', 'attach-model', stored(2), '%s', folder.write('a.json', artifact), 'out'];
  const { problems } = await folder.json(args, 1);
  assert.deepEqual([problems[0].code, problems[0].file], ['invalid-artifact', 'a.json']);
  assert.deepEqual(readdirSync(folder.root), ['a.json']);
});

check('an output is never replaced, not through a link and not in a race', async (folder) => {
  symlinkSync('nowhere', folder.path('link'));
  for (const out of ['link', '.', folder.write('mine', 'mine'), 'no-folder/a']) {
    const answer = await folder.json(['world', 'export', stored(2), out], 2);
    assert.deepEqual(codes(answer), ['cannot-write']);
  }
  assert.ok(!existsSync(folder.path('nowhere')) && folder.text('mine') === 'mine');

  const formats = [2, 3, 2, 3, 2, 3];
  const statuses = await Promise.all(
    formats.map(async (format) => {
      const args = ['world', 'export', stored(format), folder.path('won')];
      return (await once(spawn(PROGRAM, args, { stdio: 'ignore' }), 'exit'))[0];
    }),
  );
  assert.deepEqual([...statuses].sort(), [0, 2, 2, 2, 2, 2]);
  assert.equal(folder.text('won'), canonical(read(stored(formats[statuses.indexOf(0)]))));
  assert.deepEqual(readdirSync(folder.root).sort(), ['link', 'mine', 'won']);
});

/** Imports a model, insists that the validator finds no error, and gives the artifact. */
async function imported(folder, out, ...args) {
  await folder.run(['world', 'import-model', ...args, out]);
  const artifact = read(folder.path(out));
  const bytes = Buffer.from(artifact.glb, 'base64');
  assert.equal(artifact.sha256, sha256(bytes));
  const { issues } = await validator.validateBytes(new Uint8Array(bytes), { maxIssues: 0 });
  const errors = issues.messages.filter((message) => message.severity === 0);
  assert.deepEqual(errors.slice(0, 5), [], args.join(' '));
  return artifact;
}

checkWithData('every sample makes valid artifacts that compile', async (folder) => {
  const { files } = read(data('expected.json'));
  const samples = Object.entries(files).filter(([name]) => name.startsWith('gltf/'));
  assert.ok(samples.length > 30);
  const models = {};
  const expected = [];
  async function add(triangles, ...args) {
    const id = `${expected.push(triangles)}`;
    models[id] = await imported(folder, `${id}.json`, ...args);
    return models[id].format;
  }
  for (const [name, { triangles, animations, skinCount }] of samples) {
    const moves = animations.length + skinCount > 0;
    assert.equal(await add(triangles, data(name)), moves ? 'glb-animated.1' : 'glb-static.1', name);
    if (moves) assert.equal(await add(triangles, data(name), '--static'), 'glb-static.1');
  }
  const [fox, { triangles }] = samples.find(([name]) => name.endsWith('/Fox.glb')) ?? [];
  assert.equal(await add(triangles, data(fox), '--mesh', 'fox'), 'glb-animated.1');

  const objectOf = (id) => ({ entityId: id, mesh: 'model', model: id });
  const places = Object.keys(models).map((id) => ({ id, objects: [objectOf(id)] }));
  const world = { format: 3, id: 'all', revision: 0, limits: 'large', start: '1', models, places };
  const compiled = await folder.json(['world', 'compile', folder.write('w.json', world)]);
  assert.deepEqual(
    compiled.places.map((place) => place.triangles),
    expected,
  );
});
