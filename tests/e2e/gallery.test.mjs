// The gallery of widgets, worked with a real mouse and keyboard: flat, and on boards by a ray.
import { ink } from './pictures.mjs';
import { assert, built, check } from './support.mjs';
import { openWindow } from './window.mjs';

const GALLERY = built('ensemble-gallery');
const lamp = (window) => window.state().app.lamp;

/** The same steps must work in both presentations. */
async function useTheFormAndTheList(window) {
  await window.fill('Lamp/Name', 'Quay lamp');
  assert.equal(lamp(window).name, 'Quay lamp');
  const name = await window.find('Lamp/Name');
  assert(ink(window.screenshot(), [name.x - 60, name.y - 5, 60, 10].map(Math.round)) > 30);

  // This drag ends far outside the form.
  await window.drag('Position/X', { dx: -350 });
  assert(lamp(window).at[0] < 3, `X is ${lamp(window).at[0]}`);
  assert.deepEqual(lamp(window).at.slice(1), [2.5, -12]);

  assert.match(await window.value('Range/Problem'), /at most 500/);
  await window.fill('Lamp/Range', '12,5');
  assert.equal(lamp(window).range, 12.5);
  assert(!window.has('Range/Problem'));

  await window.click('Piece 3');
  assert.equal(await window.value('Piece 3'), 'selected');
  await window.wheel('Piece 3', -10);
  assert(!window.has('Piece 3'));
  await window.key('End');
  assert.equal(await window.value('Piece 100000'), 'selected');
  await window.doubleClick('Piece 99998');
  assert.equal(window.state().app.said, 'Opened piece 99998');
}

check('flat, it takes typing, drags, menus and the clipboard', async (folder, context) => {
  const window = await openWindow(folder, context, GALLERY);
  assert.equal(await window.title(), 'Ensemble widgets');
  await useTheFormAndTheList(window);

  await window.click('Lamp/Name');
  await window.key('ctrl+a', 'ctrl+c', 'Escape');
  await window.click('Fields/Search');
  await window.key('ctrl+v', 'Return');
  assert.equal(await window.value('Fields/Search'), 'Quay lamp');

  await window.drag('bollard', 'Drop a thumbnail here');
  assert.equal(window.state().app.said, 'Dropped bollard');

  await window.hover({ x: 640, y: 10 });
  const { drawn } = window.state();
  await window.hover({ x: 700, y: 10 });
  assert.equal(window.state().drawn, drawn);

  await window.click('View');
  await window.click('On boards');
  await window.click('Flat');
  await window.click('File');
  await window.key('Escape', 'ctrl+q');
  assert.equal(await window.ended, 0, window.stderr);
});

check('on boards, it takes the same, and the on-screen keyboard', async (folder, context) => {
  const window = await openWindow(folder, context, GALLERY, ['--boards']);
  const isSky = ([red, , blue]) => blue > 150 && blue > red;
  assert(isSky(window.screenshot().at(5, 5)));
  await window.resize(900, 540);
  assert(isSky(window.screenshot().at(895, 5)));
  await useTheFormAndTheList(window);

  await window.click('Lamp/Name');
  await window.key('ctrl+a');
  for (const key of ['Shift', 'P', 'i', 'e', 'r', 'Enter']) {
    await window.click(window.all(key).find(({ kind }) => kind === 'key'));
  }
  assert.equal(lamp(window).name, 'Pier');

  const before = await window.find('Lamp/Name');
  await window.drag('Form board/Bar', { dy: 60 });
  assert(Math.abs((await window.find('Lamp/Name')).y - before.y - 60) < 25);
  await window.fill('Lamp/Name', 'Moved');
  assert.equal(lamp(window).name, 'Moved');
  assert.equal(await window.kill('SIGTERM'), 0, window.stderr);
});

check('at 200%, widgets are twice the size', async (folder, context) => {
  const heights = [];
  for (const scale of [1, 2]) {
    const window = await openWindow(folder, context, GALLERY, [], { scale, height: 600 });
    await window.click('Piece 2');
    assert.equal(await window.value('Piece 2'), 'selected');
    heights.push((await window.find('Piece 2')).rect[3]);
  }
  assert.equal(heights[1], 2 * heights[0]);
});
