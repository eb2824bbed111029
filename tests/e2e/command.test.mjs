// What every command shares, and check and inspect.
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, readdirSync } from 'node:fs';
import { PROGRAM, assert, built, check, source } from './support.mjs';

const libraries = [{ name: 'starter', url: built('starter/kits/starter') }];
const level = (pieces, rest = {}) => ({ name: 'test', libraries, pieces, ...rest });
const codes = ({ problems }) => problems.map((problem) => problem.code);

check('every command has help with an example', async (folder) => {
  const { stdout } = await folder.run(['--help']);
  const commands = [...stdout.split('Commands:')[1].split('\n\n')[0].matchAll(/^ {2}(\w+)/gm)];
  const names = commands.map((match) => match[1]);
  assert.deepEqual(
    [...names].sort().join(' '),
    'check diff edit export fetch flatten fmt inspect kit manual merge new pack play relay render ' +
      'run schema web world',
  );
  for (const name of names) {
    const help = await folder.run([name, '--help']);
    assert.match(help.stdout, new RegExp(`Example:\\n  ensemble ${name}`));
  }
});

check('a wrong call has status 2 and says what was meant', async (folder) => {
  folder.write('a.json', level([{ id: 'a', mesh: 'crate' }]));
  const calls = [
    [['chekc', 'a.json'], /did you mean "check"/],
    [['check', 'a.json', '--stirct'], /did you mean --strict/],
    [['check'], /needs FILE/],
    [['check', 'gone.json'], /gone\.json: error: cannot read/],
    [['check', '.'], /it is a folder/],
    [['check', 'a.json', '--preset', 'sene'], /scene, interactive or combat/],
    [['check', 'a.json', '--library', 'kits'], /NAME=PATH/],
    [['inspect', 'a.json', 'b.json'], /one word too many/],
    [['inspect', 'a.json', '--at', '1,2'], /three numbers/],
    [['inspect', 'a.json', '--scale', '0'], /above 0/],
    [['inspect', 'a.json', '--scale'], /needs a value/],
    [['export', 'a.json'], /needs -o/],
    [['export', 'a.json', '-o', 'no/such/folder.glb'], /folder does not exist/],
  ];
  for (const [args, message] of calls) assert.match((await folder.run(args, 2)).stderr, message);
  assert.deepEqual(codes(await folder.json(['check', '--json', '--stirct'], 2)), ['wrong-call']);
  assert.deepEqual(codes(await folder.json(['inspect', 'gone.json', '--json'], 2)), ['cannot-read']);
});

check('a problem shows its line, with a caret under the place', async (folder) => {
  folder.write('a.json', '{"name": "城",\t"pieces": 7}');
  const { stderr } = await folder.run(['check', 'a.json'], 1);
  assert.equal(
    stderr,
    'a.json:1:25: error: "pieces" must be an array, not a number [no-pieces]\n' +
      '    1 | {"name": "城", "pieces": 7}\n' +
      `      | ${' '.repeat(25)}^\n`,
  );
});

check('a pipe is refused, not waited for', async (folder) => {
  execFileSync('mkfifo', [folder.path('pipe.json')]);
  assert.match((await folder.run(['check', 'pipe.json'], 2)).stderr, /not a regular file/);
});

check('--fix mends what it can, and reports what remains', async (folder) => {
  const text = (first, second) =>
    `{"name": "a", "libraries": ${JSON.stringify(libraries)}, "pieces": [ // mine\n` +
    `  ${first},\n  ${second},\n  {"id": "c", "mesh": "nothing-like-it"}\n]}`;
  folder.write('a.json', text('{"id": "crate", "mesh": "CRATE", "at": [1.0,"2.5", /* up */ 0]}', '{"mesh": "crate"}'));
  assert.match((await folder.run(['check', 'a.json'], 1)).stdout, /4 errors, 0 warnings; --fix can mend 3/);
  assert.deepEqual(codes(await folder.json(['check', 'a.json', '--fix', '--json'], 1)), ['unknown-mesh']);
  assert.equal(
    folder.text('a.json'),
    text('{"id": "crate", "mesh": "crate", "at": [1.0,2.5, /* up */ 0]}', '{"mesh": "crate", "id": "crate-2"}'),
  );
});

check('a write that fails leaves the old file whole, and nothing else', async (folder) => {
  folder.write('a.json', level([{ mesh: 'crate', values: { note: 'x'.repeat(5000) } }]));
  const before = folder.text('a.json');
  const script = 'ulimit -f 1; exec "$0" check a.json --fix';
  const { stderr } = await folder.exec('sh', ['-c', script, PROGRAM], 2);
  assert.match(stderr, /disk is full[^]*no-piece-id/);
  assert.equal(folder.text('a.json'), before);
  assert.deepEqual(readdirSync(folder.root), ['a.json']);
});

check('inspect gives everything in world space', async (folder) => {
  folder.write('a.json', level(
    [{ id: 'a', mesh: 'crate', at: [1, 0, 0], features: { spin: {} } },
      { id: 'b', mesh: 'lost', parent: 'a', at: [0, 1, 0] }],
    { values: { tide: 'high' },
      zones: [{ id: 'z', at: [0, 0, 0], size: [1, 2, 3] }],
      paths: [{ id: 'p', points: [[0, 0, 0], [1, 0, 0]] }],
      links: [{ from: 'a', to: 'b', delay: 2 }] },
  ));
  const scene = await folder.json(['inspect', 'a.json', '--json', '--at', '-5,1,0', '--scale=2'], 1);
  assert.deepEqual(codes(scene), ['unknown-mesh']);
  assert.deepEqual([scene.name, scene.values, scene.placement.y], ['test', { tide: 'high' }, 1]);
  const [a, b] = scene.pieces;
  assert.deepEqual(a.matrix, [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, -3, 1, 0, 1]);
  assert.deepEqual([a.library, Object.keys(a.features)], ['starter', ['spin']]);
  assert.deepEqual([b.parent, b.bounds], ['a', { min: [-4, 3, -1], max: [-2, 5, 1] }]);
  assert.deepEqual(scene.zones[0].size, [2, 4, 6]);
  assert.deepEqual(scene.paths[0].points, [[-5, 1, 0], [-3, 1, 0]]);
  assert.deepEqual(scene.links, [{ from: 'a', to: 'b', kind: '', values: { delay: 2 } }]);
});

check("a user's names cannot drive the terminal", async (folder) => {
  folder.write('\x1b[2J.json', { ...level([{ id: '\x1b]0;x\x07%n', mesh: '\x1b[2J' }]), name: '\x1bc' });
  for (const command of ['check', 'inspect']) {
    const { stdout, stderr } = await folder.run([command, '\x1b[2J.json'], 1);
    assert.ok(stdout && stderr && !(stdout + stderr).includes('\x1b'), command);
  }
});

check('no output replaces a file that it is made from', async (folder) => {
  cpSync(source('tests/stored/project-1'), folder.root, { recursive: true });
  folder.write('blocks/barrel.glb', readFileSync(source('tests/stored/export-1.glb')));
  const post = JSON.parse(folder.text('blocks/post.gltf'));
  post.materials = [{ emissiveTexture: { index: 0 } }];
  post.meshes[0].primitives[0].material = 0;
  folder.write('blocks/post.gltf', { ...post, textures: [{ source: 0 }], images: [{ uri: 'a.png' }] });
  folder.write('blocks/a.png', readFileSync(source('tests/kit/images/six.png')));
  const meshes = ['barrel', 'post'].map((mesh) => ({ id: mesh, mesh }));
  folder.write('part.json', { name: 'part', pieces: meshes });
  folder.write('top.json', { name: 'top', pieces: [{ id: 'p', ensemble: 'part' }] });
  folder.write('sky.json', { name: 'sky', pieces: [{ id: 'sky', features: { sky: {} } }] });
  for (const call of [
    'flatten top.json -o ./part.json',
    'flatten top.json -o ensemble.project.json',
    'pack top.json -o top.json',
    'export top.json -o blocks/barrel.glb',
    'export sky.json --on top.json -o blocks/barrel.glb',
    'render top.json -o blocks/a.png',
    'kit blocks --sheet blocks/a.png',
  ]) {
    const args = call.split(' ');
    const before = folder.bytes(args.at(-1));
    assert.match((await folder.run(args, 2)).stderr, /which the result is made from/, call);
    assert.deepEqual(folder.bytes(args.at(-1)), before, call);
  }

  // An earlier export may lie in the kit, and a level may be flattened in place.
  for (let i = 0; i < 2; i++) await folder.run(['export', 'top.json', '-o', 'blocks/top.glb']);
  await folder.run(['flatten', 'top.json', '-o', 'top.json']);
  assert.doesNotMatch(folder.text('top.json'), /"ensemble"/);
});

check('check passes over the files that are no levels, among others', async (folder) => {
  await folder.run(['new', '.']);
  const names = ['ensemble.project.json', 'ensemble.schema.json', 'level.json'];
  const { stdout } = await folder.run(['check', '--strict', ...names]);
  assert.match(stdout, /^ensemble\.project\.json: passed over.*\n.*\nlevel\.json: no problems\n$/);
  await folder.run(['check', names[0]], 1);
});

check("a wrong default is not passed off as the level's or the role's", async (folder) => {
  const features = { f: { properties: { e: { enum: ['a', 'b'], default: 'B' } } } };
  folder.write('ensemble.project.json', { features, roles: { r: { features: { f: {} } } } });
  for (const piece of [{ features: { f: {} } }, { role: 'r' }]) {
    folder.write('level.json', { name: 'a', pieces: [{ id: 'a', ...piece }] });
    const { problems } = await folder.json(['check', '--json', 'level.json'], 1);
    assert.match(problems[0].message, /^f\.e \(its schema's default\) must be/);
  }
});
