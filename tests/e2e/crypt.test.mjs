// The crypt, played from its recorded input with no display. Positions follow from the level: the
// player is 0.3 m in radius, and each leg ends against something.
import { assert, built, check } from './support.mjs';

const crypt = (name) => built('starter/crypt', name);

/** Gives a function that plays on to a tick, and returns the player. */
async function begin(folder, inputs) {
  await folder.run(['pack', crypt('crypt.json'), crypt('grove.json'), '-o', 'world.json']);
  const command = ['world', 'simulate', 'world.json', '--inputs', inputs];
  let now = 0;
  return async (tick) => {
    const flags = ['--ticks', String(tick - now), '--checkpoint', `save-${tick}.json`];
    if (now > 0) flags.push('--restore', `save-${now}.json`);
    const { player } = await folder.json([...command, ...flags]);
    now = tick;
    const { inside } = JSON.parse(folder.text(`save-${tick}.json`));
    return { ...player, zones: inside.map((zone) => zone.id) };
  };
}

function assertAt(player, place, position) {
  assert.equal(player.place, place);
  assert.ok(player.grounded);
  const isThere = position.every((value, i) => Math.abs(player.position[i] - value) < 0.06);
  assert.ok(isThere, `at ${player.position}, and not at ${position}`);
}

check('the walkthrough plays the crypt from start to finish', async (folder) => {
  const playTo = await begin(folder, crypt('walkthrough.json'));

  const atAltar = await playTo(280);
  assertAt(atAltar, 'crypt', [0, 3.2, -12.1]);
  assert.deepEqual(atAltar.items, ['crypt-key']);
  assert.deepEqual(atAltar.zones, ['before-the-altar']);

  assertAt(await playTo(650), 'crypt', [5.65, 0.2, 4]);

  // Past the door, in the lift's fourth rise: 1 m/s, from 0.25 m, in rounds of 5.9 s.
  const onLift = await playTo(1180);
  assert.equal(onLift.supportId, 'lift');
  assert.ok(Math.abs(onLift.position[1] - (0.25 + 1180 / 60 - 3 * 5.9)) < 0.02);

  const atPortal = await playTo(1400);
  assertAt(atPortal, 'crypt', [20.15, 3.2, 4]);
  assert.deepEqual(atPortal.zones, ['before-the-portal']);

  const atChalice = await playTo(1620);
  assert.equal(atChalice.place, 'grove');
  assert.deepEqual(atChalice.items, ['chalice', 'crypt-key']);
  assert.deepEqual(atChalice.zones, ['clearing']);

  const back = await playTo(1900);
  assertAt(back, 'crypt', [17, 3.2, 4]);
  assert.deepEqual(back.items, ['chalice', 'crypt-key']);
});

check('the door stays shut without the key', async (folder) => {
  const straightThere = [
    { tick: 0, move: [1, 0] },
    { tick: 100, move: [1, 0], use: true },
  ];
  const playTo = await begin(folder, folder.write('inputs.json', straightThere));
  const player = await playTo(240);
  assertAt(player, 'crypt', [5.65, 0.2, 4]);
  assert.deepEqual(player.items, []);
});
