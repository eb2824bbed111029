// The editor's panels: the inspector, the outliner, the problems, their layout, and another host.
import { assertNear, byId, crate, HIDDEN, levelText, NO_BOTTOM, openEditor } from './editor.mjs';
import { writeKit } from './editor.mjs';
import { assert, built, check } from './support.mjs';

const text = (widget, more) => ({ type: 'string', 'x-widget': widget, ...more });
const feature = (properties) => ({ type: 'object', properties });

const PROJECT = {
  presets: ['scene'],
  features: {
    valve: feature({
      flow: { type: 'number', minimum: 0, maximum: 1000, default: 6, 'x-unit': 'l' },
      open: { type: 'boolean', default: false },
      sign: { type: 'string' },
      thread: { enum: ['left', 'right'], default: 'right' },
      paint: text('color'),
      spare: text('mesh'),
    }),
    hose: feature({
      tap: text('ref', { 'x-roles': ['source'] }),
      nozzle: text('point'),
      lawn: text('zone'),
      route: text('path'),
      knots: { type: 'array', items: { type: 'integer' } },
      reel: feature({ turns: { type: 'integer' } }),
    }),
  },
  roles: { source: { features: { valve: { flow: 40 } } } },
};

check('the inspector edits each kind of field', async (folder, context) => {
  const original = levelText(
    [
      crate('well', [-3, 0, 0], { role: 'source' }),
      crate('butt', [0, 0, 0], { role: 'source', features: { valve: { flow: 7 } } }),
      crate('cart', [3, 0, 0], { features: { hose: { reel: {} } } }),
      crate('relic', [0, 0, -3], { features: { haunted: { by: 'nobody' } } }),
    ],
    {
      points: [{ id: 'spout', at: [0, 0, 3] }],
      zones: [{ id: 'green', at: [3, 0, 3], radius: 1 }],
      paths: [{ id: 'walk', points: [[-3, 0, 3], [-3, 0, 5]] }],
    },
  );
  writeKit(folder);
  folder.write('ensemble.project.json', PROJECT);
  folder.write('level.json', original);
  const editor = await openEditor(folder, context, ['edit', 'level.json'], {
    panels: { ...NO_BOTTOM, Palette: HIDDEN },
    width: 760,
  });
  const piece = async (id) => (await editor.save()).pieces[id];

  await editor.step('vectors, of many pieces at once', async () => {
    await editor.select('well', 'butt');
    assert.equal(await editor.value('Position/X'), 'mixed');
    await editor.fill('Position/Z', '0,5');
    await editor.pull('Rotation/Y', { dx: 30 });
    const { well, butt } = (await editor.save()).pieces;
    assert.deepEqual([well.at, butt.at], [[-3, 0, 0.5], [0, 0, 0.5]]);
    assert(well.rot[1] > 0 && Number.isInteger(well.rot[1]));
    assert.deepEqual(butt.rot, [0, well.rot[1], 0]);
  });

  await editor.step('a role gives values, which a reset goes back to', async () => {
    await editor.select('relic');
    await editor.click('Transform');
    await editor.choose('Piece/Role', 'source');
    await editor.click('Piece');
    assert.equal(await editor.value('Flow/Origin'), 'From the role source');
    assert.equal(await editor.value('Thread/Origin'), 'Default');
    await editor.select('butt');
    await editor.click('Flow/Reset');
    assert.equal(await editor.value('Valve/Flow'), 40);
    const { relic, butt } = (await editor.save()).pieces;
    assert.equal(relic.role, 'source');
    assert.equal(butt.features?.valve?.flow, undefined);
  });

  await editor.step('a number, a switch, a text, a choice, a colour and a mesh', async () => {
    await editor.select('well');
    await editor.fill('Valve/Flow', '5000');
    await editor.click('Valve/Open');
    await editor.fill('Valve/Sign', 'No "ducks"');
    await editor.choose('Valve/Thread', 'left');
    await editor.choose('Valve/Spare', 'crane');
    await editor.click('Valve/Paint');
    await editor.fill('Hex', '#12ab9c');
    await editor.key('Escape');
    assert.deepEqual((await piece('well')).features.valve, {
      flow: 1000,
      open: true,
      sign: 'No "ducks"',
      thread: 'left',
      paint: '#12ab9c',
      spare: 'crane',
    });
  });

  await editor.step('references, from a list and from the viewport; arrays; objects', async () => {
    await editor.select('cart');
    await editor.click('Hose/Tap');
    assert(editor.has('Options/butt') && !editor.has('Options/cart'));
    await editor.key('Escape');
    await editor.clickEach('Tap/Pick', editor.pixel([-3, 0.5, 0.5]));
    assert.deepEqual(editor.selection(), ['cart']);
    await editor.clickEach('Nozzle/Pick', 'Viewport/spout');
    await editor.choose('Hose/Lawn', 'green');
    await editor.choose('Hose/Route', 'walk');
    await editor.fill('Reel/Turns', '3');
    await editor.click('Knots/Add');
    assert.deepEqual((await piece('cart')).features.hose, {
      tap: 'well',
      nozzle: 'spout',
      lawn: 'green',
      route: 'walk',
      knots: [0],
      reel: { turns: 3 },
    });
  });

  await editor.step('an unknown feature stays, as JSON', async () => {
    await editor.select('relic');
    await editor.fill('Haunted/by', '[1, 2]');
    assert.deepEqual((await piece('relic')).features.haunted, { by: [1, 2] });
  });

  await editor.step('renaming rewrites references, and so does pasting', async () => {
    await editor.select('well');
    await editor.key('F2', 'ctrl+a');
    await editor.type('spring\n');
    await editor.select('cart', 'spring');
    await editor.key('ctrl+c');
    assert.match(await editor.run('xclip', ['-o', '-selection', 'clipboard']), /"tap": ?"spring"/);
    await editor.key('ctrl+v');
    const { pieces } = await editor.save();
    assert.equal(pieces.cart.features.hose.tap, 'spring');
    assert.equal(pieces['cart-tag'].features.hose.tap, 'spring-tag');
    assert.equal(pieces['cart-tag'].features.hose.nozzle, 'spout');
    assert.deepEqual(pieces['spring-tag'].features, pieces.spring.features);
  });

  await editor.step("with nothing selected, the document's own fields", async () => {
    await editor.fill('Level/Name', 'garden');
    assert.equal((await editor.save()).name, 'garden');
    await editor.undoAll();
    assert.equal(folder.text('level.json'), original);
  });
  await editor.quit();
});

check('the outliner and the problems act, and the layout stays', async (folder, context) => {
  writeKit(folder);
  folder.write(
    'level.json',
    levelText([
      crate('ship', [2, 0, 0], { rot: [0, 90, 0] }),
      crate('cargo', [2, 0, -3]),
      { id: 'typo', mesh: 'Crate', at: [-3, 0, 0] },
    ]),
  );
  const visit = (y) => ({ steps: [{ at: 0.1, expect: { piece: 'ship', y } }] });
  folder.write('ensemble.project.json', { scenarios: [folder.write('visit.json', visit(1))] });
  const options = { panels: { Palette: HIDDEN }, width: 760, height: 480 };
  const editor = await openEditor(folder, context, ['edit', 'level.json'], options);

  await editor.step('it filters, and what is hidden or locked cannot be clicked', async () => {
    await editor.fill('Outliner/Filter', 'CAR');
    assert(editor.has('Items/cargo') && !editor.has('Items/ship'));
    await editor.click('Outliner/Clear');
    await editor.clickEach('Items/ship', 'ship/Hide', 'Items/cargo', 'cargo/Lock');
    await editor.key('Escape');
    for (const at of [[2, 0.5, 0], [2, 0.5, -3]]) {
      await editor.click(editor.pixel(at));
      assert.deepEqual(editor.selection(), []);
    }
    await editor.clickEach('ship/Hide', 'cargo/Lock', editor.pixel([2, 0.5, 0]));
    assert.deepEqual(editor.selection(), ['ship']);
    assert.equal(await editor.title(), 'level.json - Ensemble');
  });

  await editor.step('a row dragged onto another keeps its place in the world', async () => {
    await editor.drag('Items/cargo', 'Items/ship', { steps: 2 });
    const expected = crate('cargo', [3, 0, 0], { rot: [0, -90, 0], parent: 'ship' });
    assert.deepEqual((await editor.save()).pieces.cargo, expected);
  });

  await editor.step('a problem leads to its piece and its field, and is fixed', async () => {
    const [problem, ...others] = editor.labels('row', 'Problems');
    assert.deepEqual(others, []);
    await editor.click(editor.all(problem)[0]);
    assert.deepEqual(editor.selection(), ['typo']);
    assertNear(editor.camera().target, [-3, 0.5, 0], 0.51);
    assert.match(await editor.value('Mesh/Problem'), /"Crate"/);
    await editor.click('Problems/Fix');
    assert(editor.has('No problems.'));
    assert.equal((await editor.save()).pieces.typo.mesh, 'crate');
  });

  await editor.step('a scenario fails, and runs again when its file is mended', async () => {
    const saved = folder.text('level.json');
    await editor.key('F5');
    assert(editor.has('Scenarios/Failed'));
    folder.write('visit.json', visit(0));
    await editor.until('the second run', () => editor.has('Scenarios/Passed'));
    await editor.clickEach('Scenarios/Reset the run', 'Problems');
    assert.equal(await editor.title(), 'level.json - Ensemble');
    assert.equal(folder.text('level.json'), saved);
  });

  await editor.step('panels resize, collapse and float, and are so the next time', async () => {
    await editor.pull('Left side', { dx: 30 });
    await editor.clickEach('Problems/Collapse', 'Inspector/Float', 'Toolbar/Snap');
    const look = (window) =>
      ['Left side', 'Viewport', 'Inspector/Dock', 'Problems/Restore', 'Toolbar/Snap'].map(
        (query) => window.all(query)[0],
      );
    const left = look(editor);
    assert.equal(left[0].value, 220);
    assert(left.every(Boolean));
    await editor.quit();
    const next = await openEditor(folder, context, ['edit', 'level.json'], options);
    const facts = ({ rect, value }) => ({ rect, value });
    assert.deepEqual(look(next).map(facts), left.map(facts));
  });
});

check('a host brings its own vocabulary and files', async (folder, context) => {
  const editor = await openEditor(folder, context, [], { program: built('examples/editor_host') });
  await editor.select('new-hive');
  await editor.click('Transform');
  assert.equal(await editor.value('Hive/Bees'), 9000);
  await editor.choose('Hive/Forage', 'apple');
  await editor.key('ctrl+s');
  await editor.quit();
  const saved = byId(JSON.parse(editor.stdout).pieces);
  assert.deepEqual(saved['new-hive'].features, { hive: { forage: 'apple' } });
});

check('with no display, the command says so', async (folder) => {
  const { stderr } = await folder.run(['edit', 'level.json'], 1);
  assert.match(stderr, /display/i);
});
