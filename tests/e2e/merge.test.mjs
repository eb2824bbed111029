// diff and merge, alone and under git.
import { delimiter, dirname } from 'node:path';
import { PROGRAM, assert, check } from './support.mjs';

const level = (pieces, rest = {}) => ({ name: 'test', pieces, ...rest });
const lines = (text) => text.trimEnd().split('\n');

check('git merges two branches through the driver that `new` describes', async (folder) => {
  const outside = Object.entries(folder.env).filter(([name]) => !name.startsWith('GIT_'));
  folder.env = {
    ...Object.fromEntries(outside),
    PATH: dirname(PROGRAM) + delimiter + process.env.PATH,
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_CONFIG_GLOBAL: folder.path(folder.write('config', '[user]\nname=test\nemail=test\n')),
  };
  const git = (words, status) => folder.exec('git', ['-C', 'game', ...words.split(' ')], status);
  const file = 'game/level.json';
  const commit = async (edit) => {
    folder.write(file, edit(folder.text(file)));
    await git('commit -qam edit');
  };
  const crane = (fields) => (text) => text.replace('"id": "crane",', `$& ${fields},`);
  const piece = (id) => (text) =>
    text.replace('"pieces": [', `$&\n    // ${id}'s\n    { "id": "${id}", "mesh": "crate" },`);

  const { stdout } = await folder.run(['new', 'game']);
  for (const words of ['init -qb main', 'add .', 'commit -qm start']) await git(words);
  const start = folder.text(file);
  await git('checkout -qb other');
  await commit((text) => crane('"enabled": true')(piece('yours')(text)));
  await git('checkout -q main');
  await commit((text) => crane('"values": { "tons": 1 }')(piece('mine')(text)));

  // By lines, these conflict.
  await git('merge other', 1);
  await git('merge --abort');
  await folder.exec('sh', ['-c', `cd game && ${stdout.match(/^ +(git config .*)$/m)[1]}`]);
  await git('merge -m both other');
  const both = crane('"values": { "tons": 1 }, "enabled": true')(
    piece('mine')(piece('yours')(start)),
  );
  assert.equal(folder.text(file), both);

  await git('checkout -qb heavier');
  await commit((text) => piece('more')(text.replace('"tons": 1', '"tons": 3')));
  await git('checkout -q main');
  await commit((text) => text.replace('"tons": 1', '"tons": 2'));
  const { stderr } = await git('merge heavier', 1);
  assert.equal((await git('status -s')).stdout, 'UU level.json\n');
  const text = folder.text(file);
  const line = lines(text).indexOf('<<<<<<< ours') + 1;
  assert.match(stderr, new RegExp(`^level.json:${line}:1: error: .*\\(crane: values.tons\\)`));
  const markers = /^<{7} ours\n(.*\n)={7}\n(.*\n)>{7} theirs\n/m;
  for (const [side, tons] of Object.entries({ $1: 2, $2: 3 })) {
    const expected = piece('more')(both.replace('"tons": 1', `"tons": ${tons}`));
    assert.equal(text.replace(markers, side), expected);
  }
  const { problems } = await folder.json(['check', file, '--json'], 1);
  assert.match(problems[0].message, /unresolved merge conflict/);
  assert.equal(problems[0].line, line);
});

check('a merge that cannot be done leaves ours whole, and never seems clean', async (folder) => {
  const [base, ours] = [folder.write('base', '[1]\n'), folder.write('ours', '[2]\n')];
  await folder.run(['merge', base, ours, 'gone'], 2);
  await folder.run(['merge', base, ours, folder.write('cut', Buffer.from([0xff, 0xfe, 91]))], 1);
  assert.equal(folder.text(ours), '[2]\n');
  const broken = folder.write('broken', '[3\n');
  const { problems } = await folder.json(['merge', base, ours, broken, '--json'], 1);
  assert.deepEqual(
    problems.map(({ severity, code, file }) => `${file} ${severity} ${code}`),
    ['broken warning syntax', 'ours error merge-conflict'],
  );
  assert.equal(folder.text(ours), '<<<<<<< ours\n[2]\n=======\n[3\n>>>>>>> theirs\n');
});

check('a large level merges, though one side turned it upside down', async (folder) => {
  const count = 10_000;
  const pieces = (ours, theirs) =>
    Array.from({ length: count }, (_, i) => ({ id: `p${i}`, at: [i, ours, 0], scale: theirs }));
  const write = (name, list) => folder.write(name, JSON.stringify(level(list)));
  const files = [pieces(0, 1), pieces(5, 1), pieces(0, 2).reverse()].map((list, i) =>
    write(`${i}.json`, list),
  );
  await folder.run(['merge', ...files]);
  assert.ok(folder.text(files[1]) === JSON.stringify(level(pieces(5, 2).reverse())));
});

check('diff speaks as a designer would', async (folder) => {
  const road = (area) => ({ id: 'road', features: { tiles: { area } } });
  const before = level(
    [
      { id: 'crane', at: [1, 0, 0], rot: [0, 350, 0], points: [{ id: 'hook', at: [0, 6, 0] }] },
      { id: 'shed', mesh: 'shed' },
      { id: 'old', mesh: 'barrel' },
      road([[0, 0, 4, 1]]),
      { id: 'gate', mesh: 'door' },
    ],
    { links: [{ from: 'crane', to: 'shed', kind: 'feeds' }], values: { tide: 'high' } },
  );
  const after = level(
    [
      { id: 'gate', mesh: 'arch', features: { door: {} } },
      { points: [{ id: 'hook', at: [0, 5.9, 0] }], id: 'crane', at: [1, 0, 2], rot: [0, 20, 0] },
      { id: 'barn', mesh: 'shed' },
      road([[1, 0, 3, 2]]),
      { id: 'new\x1b[2J\n', at: [1, 2, 3] },
    ],
    { zones: [{ id: 'berth' }], values: { tide: 'low' } },
  );
  const files = [folder.write('a.json', before), folder.write('b.json', after)];
  assert.deepEqual(lines((await folder.run(['diff', ...files])).stdout), [
    'link crane -> shed (feeds) was removed',
    'old was removed',
    'gate: mesh changed from "door" to "arch"',
    'gate: features.door was set to {}',
    'point crane/hook moved 0.1 m down',
    'crane moved 2 m',
    'crane turned 30 degrees',
    'shed was renamed to barn',
    'road: features.tiles.area gained 3 cells and lost 1 cell',
    'new\ufffd[2J\ufffd was added at [1,2,3]',
    'pieces changed order',
    'zone berth was added',
    'values.tide changed from "high" to "low"',
  ]);
  const { changes, problems } = await folder.json(['diff', ...files, '--json']);
  assert.deepEqual(problems, []);
  assert.deepEqual(changes[5], {
    kind: 'changed',
    list: 'pieces',
    id: 'crane',
    field: 'at',
    before: [1, 0, 0],
    after: [1, 0, 2],
    message: 'crane moved 2 m',
  });
});

check('diff quotes long values where they differ', async (folder) => {
  const version = (name, alive) =>
    folder.write(name, {
      note: `${'é'.repeat(40)} ${alive}${'é'.repeat(40)}`,
      steps: [
        { at: 0, do: 'damageRole', role: 'power', amount: 9999 },
        { at: 1, expect: { piece: 'gun', alive } },
      ],
    });
  const { stdout } = await folder.run(['diff', version('a', true), version('b', false)]);
  const note = (word, after) => `...${'é'.repeat(10)} ${word}${'é'.repeat(after)}...`;
  assert.deepEqual(lines(stdout), [
    `note changed from ${note(true, 17)} to ${note(false, 17)}`,
    'steps changed at item 2 from ...iece":"gun","alive":true}}] to ...iece":"gun","alive":false}}]',
  ]);
});

check('diff sees every digit of a 64-bit id', async (folder) => {
  const a = folder.write('a.json', '{"owner": 76561198000000001, "far": 10000000000000000}');
  const b = folder.write('b.json', '{"owner": 76561198000000002, "far": 1e16}');
  const { stdout } = await folder.run(['diff', a, b]);
  assert.equal(stdout, 'owner changed from 76561198000000001 to 76561198000000002\n');
});

check('diff tells content from comments and layout', async (folder) => {
  const a = folder.write('a.json', '{"a": 1, "b": 2}');
  const says = async (text, status) =>
    (await folder.run(['diff', a, folder.write('b.json', text)], status)).stdout;
  assert.equal(await says('{"a": 1, "b": 2}'), '');
  assert.equal(await says('{"b":2.0,"a":1}'), 'only the layout changed\n');
  assert.equal(await says('{"a": 1, "b": 2} // why'), 'comments changed\n');
  assert.equal(await says('[]'), 'the file changed from {"a":1,"b":2} to []\n');
  assert.equal(await says('{', 1), '');
});

check('diff --json tells two long numbers apart', async (folder) => {
  for (const last of [79, 80]) folder.write(`${last}.json`, `{"guid": 765611980123456${last}}`);
  const { stdout } = await folder.run(['diff', '--json', '79.json', '80.json']);
  assert.match(stdout, /"before": 76561198012345679,\s+"after": 76561198012345680,/);
});
