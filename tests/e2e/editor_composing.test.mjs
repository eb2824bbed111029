// Composing in the editor: markers and links, tiles, provinces, nesting and backdrops.
import { assertNear, boxes, byId, crate, levelText, openEditor, parseLevel } from './editor.mjs';
import { add, HIDDEN, minus, NO_BOTTOM, plainTags, times, writeKit } from './editor.mjs';
import { assert, check } from './support.mjs';

/** Such as "2,-1", sorted. */
function cellsOf(area) {
  const cells = new Set();
  for (const [x, z, width, depth] of area) {
    for (let i = 0; i < width * depth; i++) {
      cells.add(`${x + (i % width)},${z + Math.floor(i / width)}`);
    }
  }
  return [...cells].sort();
}

check('markers, links and tiles are drawn in the viewport', async (folder, context) => {
  writeKit(folder);
  folder.write('kit/floor.glb', boxes({ name: 'floor', size: [2, 0.05, 2] }));
  folder.write('kit/wall.glb', boxes({ name: 'wall', at: [0, 0, -1], size: [2, 0.2, 0.1] }));
  folder.write('kit/doorway.glb', boxes({ name: 'sill', at: [0, 0, -1], size: [2, 0.1, 0.1] }));
  const room = {
    grid: 2,
    tiles: [{ mesh: 'floor', connects: '*' }],
    edges: [{ mesh: 'wall', side: 'N' }],
  };
  folder.write('kit/ensemble.kit.json', { tilesets: { room } });
  folder.write('ensemble.project.json', { pointKinds: { bench: {} } });
  const original = levelText(
    [
      crate('pump', [-5, 0, 5]),
      crate('tank', [5, 0, -5]),
      { id: 'hall', features: { tiles: { set: 'kit/room', area: [[-2, -2, 1, 1]] } } },
    ],
    {
      zones: [{ id: 'pool', at: [4, 0, 4], radius: 1.5 }],
      paths: [{ id: 'walk', points: [[-2, 0, 5], [1, 0, 5]] }],
    },
  );
  folder.write('level.json', original);
  const editor = await openEditor(folder, context, ['edit', 'level.json'], {
    panels: { ...NO_BOTTOM, Inspector: HIDDEN, Outliner: HIDDEN },
    width: 720,
    height: 480,
  });
  const pixel = (at) => editor.pixel(at);
  await editor.key('7', 'Home');

  await editor.step('a point of a registered kind is placed and dragged', async () => {
    await editor.key('ctrl+f');
    await editor.type('bench\n');
    await editor.click(pixel([4, 0, 0]));
    await editor.key('Escape', 'Escape');
    const id = editor.all().find(({ label }) => plainTags(label) === 'bench-tag').label;
    await editor.pull(`Viewport/${id}`, pixel([5, 0, -1.5]));
    const { points } = await editor.save();
    assert.deepEqual(points, [{ id: 'bench-tag', at: [5, 0, -1.5], kind: 'bench' }]);
  });

  await editor.step('a zone is resized, and a path is bent and extended', async () => {
    await editor.click('Viewport/pool');
    const grip = editor.onPlane(await editor.find('radius'), [0, 0, 0], [0, 1, 0]);
    await editor.pull('radius', pixel(add([4, 0, 4], times(minus(grip, [4, 0, 4]), 2.5 / 1.5))));
    await editor.click('Viewport/walk');
    await editor.pull('vertex 0', pixel([-3, 0, 3.5]));
    await editor.key('p');
    await editor.click(pixel([0.5, 0, 3]));
    const { zones, paths } = await editor.save();
    assert.deepEqual(zones, [{ id: 'pool', at: [4, 0, 4], radius: 2.5 }]);
    assert.deepEqual(paths[0].points, [[-3, 0, 3.5], [1, 0, 5], [0.5, 0, 3]]);
  });

  await editor.step('a link is dragged, and deleting says that it goes too', async () => {
    await editor.key('l');
    await editor.pull(pixel([-5, 1, 5]), pixel([5, 1, -5]));
    assert.deepEqual((await editor.save()).links, [{ from: 'pump', to: 'tank' }]);
    await editor.key('Escape', 'Escape');
    await editor.click(pixel([5.3, 1, -5.3]));
    await editor.key('Delete');
    assert.match(await editor.value('Toast'), /link.*pump/);
    const { links = [], pieces } = await editor.save();
    assert.deepEqual([links, Object.keys(pieces)], [[], ['pump', 'hall']]);
  });

  await editor.step('cells are painted and removed, and a side becomes a door', async () => {
    await editor.doubleClick(pixel([-4.3, 0, -4.3]));
    assert.equal(await editor.value('Toolbar/Paint tiles'), true);
    await editor.pull(pixel([-2, 0, -4]), pixel([2, 0, -2]));
    await editor.pull(pixel([0, 0, -2]), pixel([2, 0, -2]), { keys: 'ctrl' });
    await editor.click(pixel([2.9, 0, -4]));
    const { area, sides } = (await editor.save()).pieces.hall.features.tiles;
    assert.deepEqual(cellsOf(area), ['-1,-1', '-1,-2', '-2,-2', '0,-2', '1,-2']);
    assert.deepEqual(sides, { '1_-2_E': 'doorway' });
    await editor.click(pixel([2.9, 0, -4]));
    assert.deepEqual((await editor.save()).pieces.hall.features.tiles.sides, { '1_-2_E': false });
    await editor.undoAll();
    assert.equal(folder.text('level.json'), original);
  });
  await editor.quit();
});

check('ensembles nest, and a province meets its backdrop', async (folder, context) => {
  const square = [[2, 2], [-2, 2], [-2, -2], [2, -2]];
  const stall = levelText([crate('counter', [0, 0, 0]), crate('stock', [2, 0, 0])]);
  const original = levelText([
    { id: 'north', ensemble: 'stall', at: [0, 0, -3], rot: [0, 90, 0] },
    { id: 'south', ensemble: 'stall', at: [0, 0, 3] },
    crate('left', [-4, 0, 0]),
    crate('right', [-4, 0, 2]),
    { id: 'mound', at: [4, 0, -1], features: { province: { footprint: square } } },
  ]);
  writeKit(folder);
  folder.write('stall.json', stall);
  folder.write('level.json', original);
  const editor = await openEditor(folder, context, ['edit', 'level.json'], {
    panels: { ...NO_BOTTOM, Palette: HIDDEN },
  });
  const pixel = (at) => editor.pixel(at);

  await editor.step('an edit of the definition reaches every use', async () => {
    await editor.click(pixel([0, 0.5, -5]));
    assert.deepEqual(editor.selection(), ['north']);
    await editor.key('Escape');
    await editor.doubleClick(pixel([0, 0.5, -5]));
    await editor.clickEach('Breadcrumb/Definition', 'Items/stock');
    // The stall is turned, so that its own X is the world's -Z.
    const grip = editor.onPlane(await editor.find('move x'), [0, 0, 0], [0, 1, 0]);
    await editor.pull('move x', pixel([grip[0], 0, grip[2] - 1.5]));
    assert.deepEqual((await editor.save('stall.json')).pieces.stock.at, [3.5, 0, 0]);
    assert.equal(folder.text('level.json'), original);
    await editor.click(editor.all().find(({ path }) => path === 'Breadcrumb'));
    await editor.key('Escape');
    await editor.click(pixel([3.5, 0.5, 3]));
    assert.deepEqual(editor.selection(), ['south']);
  });

  await editor.step('an edit of the instance is an override, which is reverted', async () => {
    const definition = folder.text('stall.json');
    await editor.select('south');
    await editor.key('Return');
    await editor.clickEach('Breadcrumb/This instance', 'Items/counter');
    await editor.fill('Position/Y', '2');
    assert.deepEqual((await editor.save()).pieces.south.overrides, { counter: { at: [0, 2, 0] } });
    await editor.click('Position/Revert');
    assert.equal((await editor.save()).pieces.south.overrides, undefined);
    assert.equal(folder.text('stall.json'), definition);
    await editor.key('BackSpace');
    assert(!editor.has('Breadcrumb'));
  });

  await editor.step('a selection becomes an ensemble, and is unpacked', async () => {
    await editor.select('left', 'right');
    await editor.key('ctrl+g');
    await editor.type('pair\n');
    const { pieces } = await editor.save();
    assert(!pieces.left && !pieces.right);
    assert.equal(pieces.pair.ensemble, 'pair');
    const inner = byId(parseLevel(folder.text('pair.json')).pieces);
    assert.deepEqual(add(pieces.pair.at, inner.right.at), [-4, 0, 2]);
    await editor.key('ctrl+shift+g');
    const unpacked = Object.values((await editor.save()).pieces);
    assert(!unpacked.some(({ ensemble }) => ensemble === 'pair'));
    const places = unpacked.filter(({ mesh }) => mesh).map(({ at }) => at);
    assert.deepEqual(places, [[-4, 0, 0], [-4, 0, 2]]);
  });

  await editor.step('a footprint and a curve are drawn', async () => {
    await editor.select('mound');
    await editor.pull('vertex 0', pixel([7, 0, 1.5]));
    await editor.click('Transform');
    await editor.wheel('Footprint/Origin', -2);
    await editor.clickEach('Shape/Presets', 'Ramp');
    await editor.pull('Shape/Point 1', { dy: -150 });
    const first = await editor.find('Footprint/Point 1');
    const second = await editor.find('Footprint/Point 2');
    const metre = (first.x - second.x) / 5;
    await editor.pull(second, { dx: metre });
    const { footprint, shape } = (await editor.save()).pieces.mound.features.province;
    assert.deepEqual(shape, [[0, 1], [1, 1]]);
    assert.deepEqual([footprint[0], ...footprint.slice(2)], [[3, 2.5], [-2, -2], [2, -2]]);
    assertNear(footprint[1], [-1, 2], 0.15);
    await editor.undoAll();
    assert.deepEqual([folder.text('level.json'), folder.text('stall.json')], [original, stall]);
  });

  await editor.step('the level is dragged over a backdrop, and nothing is saved', async () => {
    const [left, top] = editor.camera().rect;
    const corner = () => editor.screenshot().at(left + 5, top + 5);
    const plain = corner();
    await editor.clickEach('Toolbar/Backdrop', 'Land', 'Toolbar/Try another site');
    assert.notDeepEqual(corner(), plain);
    assert.match(await editor.value('Toast'), /no placement/);
    const before = await editor.find('Viewport/site');
    await editor.pull('Viewport', { dx: 60 });
    assert((await editor.find('Viewport/site')).x > before.x + 30);
    await editor.key('ctrl+s');
    assert.equal(folder.text('level.json'), original);
  });
  await editor.quit();
});
