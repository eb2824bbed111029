// The panels on boards, through a real window. The jobs themselves are tested in process.
import { crate, levelText, openEditor, writeKit } from './editor.mjs';
import { assert, check } from './support.mjs';

check('--panels scene edits on boards, and the View menu leaves them', async (folder, context) => {
  writeKit(folder);
  folder.write('level.json', levelText([crate('a', [0, 0, 0])]));
  const args = ['edit', 'level.json', '--panels', 'scene'];
  const editor = await openEditor(folder, context, args, { width: 640, height: 360 });
  assert.deepEqual((await editor.find('Viewport')).rect, [0, 0, 640, 360]);

  await editor.select('a');
  await editor.clickEach('Inspector/Position/Y', 'Keyboard/3');
  const enter = await editor.find('Keyboard/Enter');
  assert.equal(enter.board, 'Keyboard');
  const [red, , blue] = editor.screenshot().at(enter.rect[0] + 3, enter.rect[1] + 3);
  assert(blue > red + 100, 'the Enter key is blue where it is said to be');
  await editor.click(enter);
  assert.deepEqual((await editor.save()).pieces.a.at, [0, 3, 0]);

  await editor.clickEach('Menu/View', 'View/Panels in the scene');
  assert.equal((await editor.find('Inspector/Position/Y')).board, undefined);
  await editor.quit();
});
