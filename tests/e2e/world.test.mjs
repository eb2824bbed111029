// The group `ensemble world`.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { assert, check, source } from './support.mjs';

const json = async (folder, args, status = 0) =>
  JSON.parse((await folder.run(['world', ...args], status)).stdout);

/** RFC 8785, for keys that are no numbers. */
const canonical = (value) =>
  JSON.stringify(value, (_, item) =>
    item?.constructor === Object
      ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1)))
      : item,
  );

const node = (id, position, parentId) => ({
  id,
  components: {
    Transform: { version: 1, value: position },
    PlaceMembership: { version: 1, value: { placeId: 'hall' } },
    ...(parentId && { Parent: { version: 1, value: { parentId } } }),
  },
});
const snapshot = (entities) => ({ format: 'snapshot.1', places: ['hall'], entities });

check('the catalog is the checked-in manifest, and the fingerprint its hash', async (folder) => {
  const { fingerprint, ...manifest } = await json(folder, ['catalog']);
  assert.deepEqual(manifest, JSON.parse(readFileSync(source('src/world/manifest.json'), 'utf8')));
  assert.equal(fingerprint, createHash('sha256').update(canonical(manifest)).digest('hex'));
  assert.equal((await json(folder, ['catalog', '--json'])).fingerprint, fingerprint);
});

check('transforms come in the order of the bytes of their ids', async (folder) => {
  const ids = ['😀', 'a', '～', 'a\0', 'aa', 'B'];
  const entities = ids.map((id) => node(id, [1, 2, 3], id !== 'aa' && 'aa'));
  folder.write('s.json', snapshot([...entities, { id: 'no pose', components: {} }]));
  const { nodes } = await json(folder, ['transforms', 's.json']);
  const order = nodes.map(({ id }) => id);
  assert.deepEqual(order, ['B', 'a', 'a\0', 'aa', '～', '😀']);
  const matrix = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 2, 4, 6, 1];
  assert.deepEqual(nodes[0], { id: 'B', place: 'hall', depth: 1, matrix });
});

check('a refusal says where, and gives no nodes', async (folder) => {
  folder.write('s.json', snapshot([node('a', [0, 0, 0]), node('b', [0, 0, 0], 'c')]));
  const { problems, nodes } = await json(folder, ['transforms', 's.json'], 1);
  const found = problems.map(({ code, file, path }) => [code, file, path]);
  assert.deepEqual([found, nodes], [[['missing-parent', 's.json', '/entities/1']], undefined]);
});

check('the group has help, and answers a wrong call in JSON', async (folder) => {
  const { stdout } = await folder.run(['world', '--help']);
  const names = [...stdout.split('Commands:')[1].split('\n\n')[0].matchAll(/^ {2}(\S+)/gm)];
  assert.ok(names.length >= 2);
  for (const [, name] of names) {
    const help = await folder.run(['world', name, '--help']);
    assert.match(help.stdout, new RegExp(`Example:\\n  ensemble world ${name}`));
    assert.equal((await folder.run(['help', 'world', name])).stdout, help.stdout);
  }
  const calls = [
    [['catalogue'], /did you mean "catalog"/],
    [['--json'], /needs a command/],
    [['catalog', 'extra'], /one word too many/],
    [['transforms'], /needs SNAPSHOT/],
    [['transforms', 'gone.json'], /cannot read/],
    [['transforms', 's.json', '--limits', 'huge'], /large or standard/],
  ];
  for (const [args, message] of calls) {
    assert.match((await json(folder, args, 2)).problems[0].message, message);
  }
});
