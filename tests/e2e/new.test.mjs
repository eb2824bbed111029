import Ajv from 'ajv/dist/2020.js';
import validator from 'gltf-validator';
import { existsSync, readdirSync, symlinkSync } from 'node:fs';
import { PROGRAM, assert, built, check } from './support.mjs';

const listing = (folder, name = '.') => readdirSync(folder.path(name)).sort();

check('a new project passes a strict check, and says what to do next', async (folder) => {
  const { stdout } = await folder.run(['new', "games/Ann's café"]);
  assert.ok(stdout.includes(`cd 'games/Ann'\\''s café'\n`), stdout);
  assert.deepEqual(listing(folder, "games/Ann's café"), [
    '.gitattributes',
    'ensemble.project.json',
    'ensemble.schema.json',
    'kits',
    'level.json',
  ]);
  const level = "games/Ann's café/level.json";
  await folder.run(['check', level, '--strict']);
  await folder.run(['fmt', level, '--check']);
  const { pieces, points } = await folder.json(['inspect', level, '--json']);
  assert.ok(pieces.filter((piece) => piece.mesh).length >= 100);
  assert.deepEqual(pieces.find((piece) => piece.id === 'crane').subsystems[0].nodes, ['Jib']);
  assert.ok(points.some((point) => point.kind === 'spawn'));
});

check('its models are valid glTF, each in a category', async (folder) => {
  await folder.run(['new', 'game']);
  const files = listing(folder, 'game/kits/starter');
  assert.deepEqual(files, readdirSync(built('starter/kits/starter')).sort());
  const names = files.filter((name) => name !== 'ensemble.kit.json');
  for (const name of names) {
    const bytes = new Uint8Array(folder.bytes(`game/kits/starter/${name}`));
    assert.deepEqual((await validator.validateBytes(bytes)).issues.messages, [], name);
  }
  const { meshes } = await folder.json(['kit', 'game/kits/starter', '--json']);
  assert.equal(meshes.filter((mesh) => mesh.category).length, names.length);
});

check('its schema is that of its own project, and fits its level', async (folder) => {
  folder.write('ensemble.project.json', { presets: ['combat'] });
  await folder.run(['new', 'game']);
  const level = JSON.parse(folder.text('game/level.json').replace(/^ *\/\/.*$/gm, ''));
  const schema = JSON.parse(folder.text(`game/${level.$schema}`));
  const project = 'game/ensemble.project.json';
  assert.deepEqual(schema, await folder.json(['schema', '--project', project]));

  const accepts = new Ajv({ strict: false }).compile(schema);
  assert.ok(accepts(level), JSON.stringify(accepts.errors));
  level.pieces.find((piece) => piece.id === 'sun').features.sun.intensity = 'bright';
  assert.ok(!accepts(level));
});

check('it moves in beside other files', async (folder) => {
  folder.write('kits/mine/notes.txt', 'mine');
  await folder.run(['new', '.']);
  await folder.run(['check', 'level.json', '--strict']);
  assert.equal(folder.text('kits/mine/notes.txt'), 'mine');
});

check('a .gitattributes that is there gains the line once, and keeps its say', async (folder) => {
  const line = '*.json merge=ensemble';
  const cases = [
    ['*.glb binary\r\nlock.json -merge', `${line}\r\n*.glb binary\r\nlock.json -merge`],
    [`# ours\n${line}\n`, `# ours\n${line}\n`],
  ];
  for (const [index, [before, after]] of cases.entries()) {
    const path = folder.write(`${index}/.gitattributes`, before);
    await folder.run(['new', `${index}`]);
    assert.equal(folder.text(path), after);
  }
  symlinkSync(folder.write('shared', '# shared\n'), folder.path('.gitattributes'));
  assert.ok((await folder.run(['new', '.'])).stderr.includes(`add the line "${line}"`));
  assert.equal(folder.text('shared'), '# shared\n');
});

check('it writes nothing where one of its names is taken', async (folder) => {
  const taken = ['level.json', 'ensemble.project.json', 'kits/starter/crate.glb', 'kits'];
  for (const [index, name] of taken.entries()) {
    const path = folder.write(`${index}/${name}`, 'mine');
    const { stderr } = await folder.run(['new', `${index}`], 2);
    assert.ok(stderr.includes(path), stderr);
    assert.equal(folder.text(path), 'mine');
    assert.deepEqual(listing(folder, `${index}`), [name.split('/')[0]]);
  }
  symlinkSync('elsewhere.json', folder.path('level.json'));
  await folder.run(['new', '.'], 2);
  assert.ok(!existsSync(folder.path('elsewhere.json')));
  await folder.run(['new', ''], 2);
});

check('a write that fails halfway leaves nothing behind', async (folder) => {
  folder.write('game/notes.txt', 'mine');
  // 200 blocks are room for the first models, and not for the houses.
  for (const name of ['game', 'deep/er/game']) {
    await folder.exec('sh', ['-c', 'ulimit -f 200 && exec "$0" new "$1"', PROGRAM, name], 2);
  }
  assert.deepEqual(listing(folder), ['game']);
  assert.deepEqual(listing(folder, 'game'), ['notes.txt']);
});
