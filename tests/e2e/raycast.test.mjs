// `world raycast`. What a ray meets is tested in tests/physics; this is about the command.
import { assert, built, check, source } from './support.mjs';

const COTTAGE = source('tests/world/document/format-2.json');
const cast = (world, from, direction, ...flags) =>
  ['world', 'raycast', world, '--from', from, '--dir', direction, ...flags];

check('it names what is hit, with the outward normal from either side', async (folder) => {
  const floor = { hit: true, point: [5, 0, 5], normal: [0, 1, 0], entityId: 'floor' };
  assert.deepEqual(await folder.json(cast(COTTAGE, '5,8,5', '0,-7,0')), { ...floor, distance: 8 });
  const fromInside = await folder.json(cast(COTTAGE, '5,-0.25,5', '0,1,0'));
  assert.deepEqual(fromInside, { ...floor, distance: 0.25 });
});

check('the land has no id, and a miss has nothing', async (folder) => {
  const land = await folder.json(cast(COTTAGE, '9,3,0', '0,-1,0', '--place', 'cellar'));
  assert.deepEqual([land.hit, land.distance, land.entityId], [true, 3, null]);
  const miss = { hit: false, distance: null, point: null, normal: null, entityId: null };
  assert.deepEqual(await folder.json(cast(COTTAGE, '0,1,4', '0,1,0')), miss);
});

check('a wrong call says what is wrong', async (folder) => {
  for (const [args, cause] of [
    [cast(COTTAGE, '0,1,0', '0,0,0'), /--dir must not be/],
    [cast(COTTAGE, '0,1', '0,1,0'), /--from/],
    [cast(COTTAGE, '0,1,0', '0,1,0', '--place', 'attic'), /cellar/],
  ]) {
    assert.match((await folder.json(args, 2)).problems[0].message, cause);
  }
});

check('a platform stands at the start of its route', async (folder) => {
  const motion = { route: [[0, 3, 0], [0, 9, 0]], speed: 1 };
  const lift = { entityId: 'lift', mesh: 'box', position: [0, 1, 0], collider: true, motion };
  const places = [{ id: 'a', objects: [lift] }];
  folder.write('w.json', { format: 2, id: 'w', revision: 0, start: 'a', places });
  assert.deepEqual((await folder.json(cast('w.json', '0,50,0', '0,-1,0'))).point, [0, 4.5, 0]);
});

check('a ray passes a doorway, but not the same model as a door', async (folder) => {
  folder.write('a.json', {
    name: 'a',
    libraries: [{ name: 'k', url: built('starter/kits/starter') }],
    pieces: [
      { id: 'plain', mesh: 'doorway', at: [20, 0, 0] },
      { id: 'door', mesh: 'doorway', at: [20, 0, -9], features: { door: {} } },
    ],
  });
  await folder.run(['pack', 'a.json', '-o', 'w.json']);
  assert.equal((await folder.json(cast('w.json', '20,1,9', '0,0,-1'))).entityId, 'door');
});
