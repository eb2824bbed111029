// The editor's viewport: placing, selecting, the manipulator, snapping, settling and the camera.
import { readFileSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { add, assertNear, crate, cross, dot, levelText, minus, openEditor } from './editor.mjs';
import { HIDDEN, NO_BOTTOM, times, turn, turnAbout, unit, writeKit } from './editor.mjs';
import { assert, check } from './support.mjs';

const AXES = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
const [, Y, Z] = AXES;

/** Takes a handle where it lies in a plane through the pivot, and carries that point. */
async function carry(editor, handle, pivot, normal, way, options) {
  const grip = await editor.find(handle);
  const spoke = minus(editor.onPlane(grip, pivot, normal), pivot);
  await editor.pull(grip, editor.pixel(add(pivot, way(spoke))), options);
}

const by = (step) => (spoke) => add(spoke, step);

function around(axis, degrees) {
  const angle = (degrees * Math.PI) / 180;
  return (spoke) => add(times(spoke, Math.cos(angle)), times(cross(axis, spoke), Math.sin(angle)));
}

check('pieces are placed, selected and manipulated', async (folder, context) => {
  const tilt = [20, 30, 10];
  const original = levelText([
    crate('box', [0, 0, 0]),
    crate('tilted', [3, 0, -3], { rot: tilt }),
    { id: 'crane', mesh: 'crane', at: [-4, 0, 1] },
    crate('loose', [3.13, 0, 2.21]),
  ]);
  writeKit(folder);
  folder.write('level.json', original);
  const editor = await openEditor(folder, context, ['edit', 'level.json'], {
    panels: { ...NO_BOTTOM, Inspector: HIDDEN },
  });
  const clickAt = (at, options) => editor.click(editor.pixel(at), options);
  const piece = async (id) => (await editor.save()).pieces[id];

  await editor.step('a click on any part selects its piece, and Shift adds', async () => {
    await clickAt([-2, 2.5, 1]);
    assert.deepEqual(editor.selection(), ['crane']);
    await clickAt([3.13, 0.5, 2.21], { keys: 'shift' });
    assert(editor.has('2 selected · 4 pieces'));
  });

  await editor.step('a box selects what is in it', async () => {
    const [west, east] = [editor.pixel([0, 0.5, 0]), editor.pixel([3, 0.5, -3])];
    await editor.pull({ x: west.x - 35, y: west.y + 35 }, { x: east.x + 45, y: east.y - 45 });
    assert.deepEqual(editor.selection(), ['box', 'tilted']);
  });

  await editor.step('a shaft moves on one axis, and changes one line', async () => {
    assert.equal(await editor.title(), 'level.json - Ensemble');
    await editor.select('box');
    await carry(editor, 'move x', [0, 0, 0], Y, by([1.4, 0, 0]));
    assert.equal(await editor.title(), 'level.json* - Ensemble');
    await editor.save();
    assert.equal(folder.text('level.json').replace(/\[1\.5, ?0, ?0]/, '[0,0,0]'), original);
    assert.equal(await editor.title(), 'level.json - Ensemble');
  });

  await editor.step('a pad moves on two, and Esc cancels a drag', async () => {
    await editor.select('box');
    await carry(editor, 'move xy', [1.5, 0, 0], Z, by([-1.5, 2, 0]));
    await editor.press('move z');
    await editor.hover(editor.pixel([0, 2, 5]));
    await editor.says(/^Move by 0, 0, [1-9]/);
    await editor.key('Escape');
    await editor.release();
    assert.deepEqual((await piece('box')).at, [0, 2, 0]);
  });

  await editor.step('End drops a piece, and rings and cubes turn and scale it', async () => {
    await clickAt([0, 2.5, 0]);
    await editor.key('End');
    await carry(editor, 'scale x', [0, 0, 0], Y, (spoke) => times(spoke, 1.5));
    await carry(editor, 'scale y', [0, 0, 0], Z, (spoke) => times(spoke, 0.6), {
      button: 'secondary',
    });
    await editor.pull('scale all', { dx: 100 });
    await carry(editor, 'turn y', [0, 0, 0], Y, around(Y, 47));
    const expected = crate('box', [0, 0, 0], { rot: [0, 45, 0], scale: [1.8, 2, 1.2] });
    assert.deepEqual(await piece('box'), expected);
    await editor.key('ctrl+2');
    assert(editor.has('move x') && !editor.has('turn y'));
    await editor.key('ctrl+2');
  });

  await editor.step('a turned piece turns about its own axis', async () => {
    await editor.select('tilted');
    await carry(editor, 'turn z', [3, 0, -3], turn(tilt, Z), around(turn(tilt, Z), 30));
    const ownY = turn(tilt, turnAbout(2, 30, Y));
    await carry(editor, 'turn y', [3, 0, -3], ownY, around(ownY, 45));
    const { rot } = await piece('tilted');
    for (const axis of AXES) {
      assertNear(turn(rot, axis), turn(tilt, turnAbout(2, 30, turnAbout(1, 45, axis))), 1e-3);
    }
  });

  await editor.step('Ctrl drags off the grid, and V onto a vertex', async () => {
    await editor.select('loose');
    await carry(editor, 'move x', [3.13, 0, 2.21], Y, by([0.6, 0, 0]), { keys: 'ctrl' });
    const { at } = await piece('loose');
    assertNear(at, [3.73, 0, 2.21], 0.08);
    assert.match(String(at[0]), /^3\.\d{1,3}$/);
    await editor.key('Escape');
    // Its top north-west corner goes to the top south-east one of the crane's base.
    const [from, to] = [add(at, [-0.4, 1, -0.4]), [-3.6, 1, 1.4]];
    await editor.pull(editor.pixel(from), editor.pixel(to), { keys: 'v' });
    assert.deepEqual((await piece('loose')).at, [-3, 0, 2]);
  });

  await editor.step('the selection aligns to its last piece', async () => {
    await editor.select('loose');
    await clickAt([-2, 2.5, 1], { keys: 'shift' });
    await editor.clickEach('Arrange', 'Align', 'Tops');
    assert.deepEqual((await piece('loose')).at, [-3, 2, 2]);
  });

  await editor.step('the palette places by a click, on the surface, and by a drag', async () => {
    await editor.click('Palette/crate');
    await editor.hover(editor.pixel([2, 0, 3]));
    await editor.key('r');
    await clickAt([2, 0, 3]);
    await editor.key('Escape', 'Escape');
    await editor.drag('Palette/crate', editor.pixel([0, 2, 0]), { steps: 2 });
    const placed = Object.values((await editor.save()).pieces).slice(4);
    assert.deepEqual(placed, [
      crate('crate-tag', [2, 0, 3], { rot: [0, 90, 0] }),
      crate('crate-tag-2', [0, 2, 0]),
    ]);
    assert.equal(await editor.value('Toolbar/Select'), true);
  });

  await editor.step('undoing it all gives the first bytes, and redoing the last', async () => {
    const last = folder.text('level.json');
    await editor.undoAll();
    assert.equal(folder.text('level.json'), original);
    await editor.key(...Array(20).fill('ctrl+shift+z'), 'ctrl+s');
    assert.equal(folder.text('level.json'), last);
  });
  await editor.quit();
});

check('crates settle, the camera moves, and the view changes', async (folder, context) => {
  const slant = [0, 0, -12];
  const original = levelText([
    crate('high', [-1, 3, 1]),
    crate('higher', [1, 4, -1], { rot: [0, 25, 0] }),
    crate('slope', [0, 0, 0], { rot: slant, scale: [7, 0.5, 7] }),
    crate('top', [3, 3, -3], { features: { spin: { degreesPerSecond: 20 } } }),
  ]);
  writeKit(folder);
  folder.write('level.json', original);
  const editor = await openEditor(folder, context, ['edit', 'level.json'], {
    panels: { Inspector: HIDDEN, Palette: HIDDEN },
    width: 720,
    height: 440,
  });
  const sight = ({ eye, target } = editor.camera()) => unit(minus(target, eye));
  const reach = ({ eye, target } = editor.camera()) => Math.hypot(...minus(target, eye));

  await editor.step('idle, it draws nothing and uses no CPU', async () => {
    const ticks = () => {
      const fields = readFileSync(`/proc/${editor.process.pid}/stat`, 'utf8').split(' ');
      return Number(fields[13]) + Number(fields[14]);
    };
    const before = { ...editor.state(), ticks: ticks() };
    await pause(1000); // the time that is watched, and no wait for anything
    assert.equal(editor.state().frames, before.frames);
    assert(ticks() - before.ticks <= 1);
    await editor.settle();
    assert.equal(editor.state().drawn, before.drawn);
  });

  await editor.step('each switch of the view changes the picture', async () => {
    const picture = () => {
      const [{ at }, [left, top, width, height]] = [editor.screenshot(), editor.camera().rect];
      const pixel = (_, i) => at(left + (i % width), top + Math.floor(i / width));
      return Array.from({ length: width * height }, pixel).join();
    };
    const pictures = [picture()];
    await editor.clickEach('Menu/View', 'Shadows');
    pictures.push(picture());
    await editor.clickEach('Menu/View', 'Shadows');
    for (const key of ['g', 'b', 'z']) {
      await editor.key(key);
      pictures.push(picture());
    }
    assert.equal(new Set(pictures).size, pictures.length);
    await editor.key('g', 'b', 'z');
    assert(picture() === pictures[0]);

    await editor.click('Animation');
    await editor.click(await editor.pointIn('Animation/Time', 0.11, 0.5));
    const time = await editor.value('Animation/Time');
    assert(time > 0 && picture() !== pictures[0]);
    editor.isAnimated = true;
    await editor.click('Animation/Play');
    await editor.until('time to pass', async () => (await editor.value('Animation/Time')) > time);
    editor.isAnimated = false;
    await editor.click('Animation/Play');
    await editor.click('Animation/Rewind');
    assert.equal(await editor.value('Animation/Time'), 0);
    await editor.hover('Status'); // so that no tooltip is in the picture
    assert(picture() === pictures[0]);
  });

  await editor.step('crates come to rest on a slope, in one step', async () => {
    await editor.select('high', 'higher');
    await editor.click('Toolbar/Settle');
    const { pieces } = await editor.save();
    const normal = turn(slant, Y);
    for (const { at, rot } of [pieces.high, pieces.higher]) {
      assertNear(turn(rot, Y), normal, 0.03);
      assertNear(dot(at, normal), 0.5, 0.03);
    }
    await editor.key('ctrl+z', 'ctrl+s');
    assert.equal(folder.text('level.json'), original);
  });

  await editor.step('the camera orbits, pans, zooms to the pointer and flies', async () => {
    let before = editor.camera();
    await editor.pull('Viewport', { dx: 60 }, { button: 'middle' });
    assertNear(editor.camera().target, before.target, 1e-9);
    assertNear([reach(), sight()[1]], [reach(before), sight(before)[1]], 1e-6);
    assert(dot(sight(), sight(before)) < 0.99);

    before = editor.camera();
    const grip = editor.pixel([-1, 4, 1]);
    await editor.pull(grip, { dx: 40, dy: 20 }, { keys: 'alt+shift' });
    assertNear(sight(), sight(before), 1e-9);
    assertNear(Object.values(editor.pixel([-1, 4, 1])), [grip.x + 40, grip.y + 20], 1);

    const top = editor.pixel([-1, 4, 1]);
    await editor.wheel(top, 3);
    assert(reach() < 0.8 * reach(before));
    assertNear(Object.values(editor.pixel([-1, 4, 1])), [top.x, top.y], 2);

    before = editor.camera();
    await editor.press('Viewport', { button: 'secondary' });
    editor.isAnimated = true;
    await editor.xdotool('keydown', 's');
    await editor.until('a flight', () => editor.camera().eye[1] !== before.eye[1]);
    editor.isAnimated = false;
    await editor.xdotool('keyup', 's', 'mouseup', '3');
    assertNear(unit(minus(before.eye, editor.camera().eye)), sight(before), 1e-6);
  });

  await editor.step('the compass looks along an axis, and then from the far side', async () => {
    await editor.click('From the east');
    assertNear(sight(), [-1, 0, 0], 1e-9);
    await editor.drag('From the east', { dx: 1 }, { steps: 1 });
    assertNear(sight(), [1, 0, 0], 1e-9);
    await editor.key('9', 'Home');
  });

  await editor.step('Ctrl+P parents to the last selected, and Alt+P undoes that', async () => {
    await editor.select('higher', 'high');
    await editor.key('ctrl+p');
    const { higher } = (await editor.save()).pieces;
    assert.deepEqual([higher.parent, higher.at], ['high', [2, 1, -2]]);
    await editor.click(editor.pixel([1, 4.5, -1]));
    await editor.key('alt+p');
    const freed = (await editor.save()).pieces.higher;
    assert.deepEqual([freed.parent, freed.at], [undefined, [1, 4, -1]]);
    await editor.key('ctrl+z', 'ctrl+z', 'ctrl+s');
  });

  await editor.step('it frames, and has named views with or without perspective', async () => {
    await editor.select('high');
    await editor.key('f');
    assertNear(editor.camera().target, [-1, 3.5, 1], 1e-6);
    const near = reach();
    await editor.click('Viewport', { button: 'middle' }); // or else Home is the outliner's
    await editor.key('Home', '7');
    assert(reach() > 3 * near);
    assertNear(sight(), [0, -1, 0], 0.01);
    assert.equal(editor.camera().orthoHeight, 0);
    await editor.key('1', '5', 'Escape');
    assertNear(sight(), [0, 0, -1], 0.01);
    assert(editor.camera().orthoHeight > 0);
    await editor.click(editor.pixel([1, 4.5, -1]));
    assert.deepEqual(editor.selection(), ['higher']);
    assert.equal(await editor.title(), 'level.json - Ensemble');
  });
  await editor.quit();
});
