// ensemble world simulate. The rules themselves are tested in tests/physics/sim.
import { createHash } from 'node:crypto';
import { assert, check, source } from './support.mjs';

const WORLD = source('tests/stored/world-1.json');
const simulate = (folder, flags, status = 0) =>
  folder.json(['world', 'simulate', WORLD, ...flags.split(' ')], status);

check('inputs are held, and their ticks stay absolute after a restore', async (folder) => {
  // From the spawn at (0, 0, 12), 2.5 m east and 9 m north is beside the coin.
  folder.write('walk.json', [
    { tick: 10, move: [0.5, 0] },
    { tick: 85, move: [0, -1] },
    { tick: 220, use: true, yaw: 0 },
  ]);
  const whole = await simulate(folder, '--ticks 230 --inputs walk.json');
  assert.equal(whole.tick, 230);
  const { position, ...rest } = whole.player;
  assert.deepEqual(rest, { place: 'hall', grounded: true, supportId: 'ground', items: ['coin'] });
  assert.ok(Math.hypot(position[0] - 2.5, position[1], position[2] - 3) < 0.1, `${position}`);

  const part = await simulate(folder, '--ticks 100 --inputs walk.json --checkpoint save.json');
  assert.equal(part.digest, createHash('sha256').update(folder.bytes('save.json')).digest('hex'));
  const saved = JSON.parse(folder.text('save.json'));
  folder.write('tidied.json', JSON.stringify(saved, null, '\t').replaceAll('\n', '\r\n'));
  assert.deepEqual(
    await simulate(folder, '--ticks 130 --inputs walk.json --restore tidied.json'),
    whole,
  );

  folder.write('altered.json', { ...saved, tick: 99 });
  const refused = await simulate(folder, '--ticks 1 --restore altered.json', 1);
  assert.equal(refused.problems[0].code, 'bad-checkpoint');
  await simulate(folder, '--ticks 1 --checkpoint save.json', 2);
  assert.deepEqual(JSON.parse(folder.text('save.json')), saved);
});

check('a wrong input is named, with its place', async (folder) => {
  /** @type {[unknown, string, RegExp][]} */
  const cases = [
    [{ tick: 0 }, '', /must be a list/],
    [[{ move: [1, 0] }], '/0', /tick/],
    [[{ tick: 1.5 }], '/0/tick', /whole number/],
    [[{ tick: 0, move: [1, 0, 0] }], '/0/move', /two numbers/],
    [[{ tick: 0, jump: 1 }], '/0/jump', /true or false/],
    [[{ tick: 0, yaw: 'north' }], '/0/yaw', /radians/],
    [[{ tick: 0, crouhc: true }], '/0/crouhc', /crouch/],
    [[{ tick: 5 }, { tick: 4 }], '/1/tick', /order/],
  ];
  for (const [inputs, path, message] of cases) {
    folder.write('inputs.json', inputs);
    const { problems } = await simulate(folder, '--ticks 1 --inputs inputs.json', 1);
    assert.equal(problems[0].path, path);
    assert.match(problems[0].message, message);
  }
  await simulate(folder, '--ticks 1 --inputs missing.json', 2);
  await simulate(folder, '--ticks -1', 2);
  await simulate(folder, '--inputs inputs.json', 2);
});
