// The data contracts, natively. tests/web/diagnostics.test.mjs holds a browser to the same bytes.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { assert, source } from './support.mjs';
import { linesOf, nativeContracts } from './web.mjs';

const input = (name) => JSON.parse(readFileSync(source('web/contracts', name), 'utf8'));
const results = Object.fromEntries(
  nativeContracts()
    .toString()
    .split(/^(?=# )/m)
    .map((text) => [/\w+/.exec(text)[0], text]),
);

test('each result has the checked-in digest', () => {
  const digestOf = (text) => createHash('sha256').update(text).digest('hex');
  const digests = Object.entries(results).map(([name, text]) => [name, digestOf(text)]);
  const advice = 'if the change is meant, run "contracts --renew" in web/contracts';
  assert.deepEqual(digests, Object.entries(input('digests.json')), advice);
});

test('the hierarchy has each node where its parents take it', () => {
  const entities = new Map(input('hierarchy.json').entities.map((one) => [one.id, one.components]));
  const cross = ([a, b, c], [x, y, z]) => [b * z - c * y, c * x - a * z, a * y - b * x];
  const inPlace = (id, point) => {
    const {
      Transform: {
        value: { position, rotation, scale },
      },
      Parent,
    } = entities.get(id);
    const scaled = point.map((value, i) => value * scale[i]);
    const once = cross(rotation, scaled);
    const twice = cross(rotation, once);
    const moved = scaled.map(
      (value, i) => value + 2 * (rotation[3] * once[i] + twice[i]) + position[i],
    );
    return Parent ? inPlace(Parent.value.parentId, moved) : moved;
  };
  const nodes = linesOf(results.hierarchy).filter((line) => line.matrix);
  assert.deepEqual(nodes.map(({ depth }) => depth).sort(), [0, 0, 1, 1, 2]);
  for (const { id, matrix } of nodes) {
    inPlace(id, [1, 2, 3]).forEach((expected, i) => {
      const found = matrix[i] + 2 * matrix[4 + i] + 3 * matrix[8 + i] + matrix[12 + i];
      assert(Math.abs(found - expected) < 1e-9, id);
    });
  }
});

test('the level has nested, tiled and scattered pieces, on uneven ground', () => {
  const pieces = linesOf(results.level);
  const under = (prefix) => pieces.filter(({ id }) => id.startsWith(prefix));
  // Three cells in an L have eight outer sides.
  assert.deepEqual(
    ['stores/', 'hut/', 'scree/'].map((id) => under(id).length),
    [2, 3 + 8, 16],
  );
  assert.equal(new Set(under('scree/').map(({ matrix }) => matrix[13])).size, 16);
});

test('the walk takes the key, opens the door, rides the lift and travels to the hill', () => {
  const ticks = linesOf(results.simulation).filter((line) => line.tick);
  assert.equal(ticks.length, 600);
  assert.deepEqual(
    ticks.flatMap(({ used }) => used ?? []),
    ['key', 'door', 'portal'],
  );
  assert.equal(ticks[199].on, 'lift');
  assert.deepEqual([ticks[599].place, ticks[599].on], ['hill', '']);
});

test('from the checkpoint it goes on as it would have', () => {
  const [, ...resumed] = linesOf(results.checkpoint);
  assert.equal(resumed[0].tick, 201);
  assert.deepEqual(resumed, linesOf(results.simulation).slice(-resumed.length));
});
