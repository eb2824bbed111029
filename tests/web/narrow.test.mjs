// <ensemble-editor> in a window the size of a phone.
import { crate, levelText, parseLevel, writeKit } from '../e2e/editor.mjs';
import { assert, check } from '../e2e/support.mjs';
import { EDITOR_PAGE, openPage, serve } from './browser.mjs';
import { driveEditor, storeSmallLayout } from './canvas.mjs';

const viewport = { width: 380, height: 640 };

async function openYard(folder, context) {
  writeKit(folder);
  folder.write('level.json', levelText([crate('a', [0, 0, 0])]));
  const sized = (name) => [name, folder.bytes(`kit/${name}`).length];
  const files = Object.fromEntries(['crate.glb', 'crane.glb'].map(sized));
  folder.write('kit/ensemble.files.json', { files });
  const origin = await serve({ '/yard/': folder.root, '/': EDITOR_PAGE });
  const page = await openPage({ viewport });
  context.after(() => page.context().close());
  await page.goto(origin);
  await storeSmallLayout(page, `${origin} /yard/level.json`);
  await page.evaluate(() => {
    const element = document.createElement('ensemble-editor');
    element.save = (path, bytes) => void (window.saved = new TextDecoder().decode(bytes));
    element.setAttribute('src', '/yard/level.json');
    document.body.append(element);
    return new Promise((resolve, reject) => {
      element.addEventListener('ready', () => resolve());
      element.addEventListener('error', ({ error }) => reject(error));
    });
  });
  const editor = driveEditor(page);
  await editor.settle();
  return editor;
}

check('a narrow window places a piece, edits a field and saves', async (folder, context) => {
  const editor = await openYard(folder, context);
  const { page } = editor;
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), viewport.width);

  await editor.click('Drawers/Palette');
  await editor.click('Palette/crane');
  await editor.click(editor.pixel([1, 0, -0.5]));
  await editor.click('Toolbar/Select');
  await editor.click('Drawers/Outliner');
  await editor.click('Outliner/Items/a');
  await editor.click('Drawers/Inspector');
  await editor.fill('Inspector/Position/Y', '2');
  await editor.click('Menu/File');
  await editor.click('File/Save');
  const saved = await editor.until('the save', () => page.evaluate(() => window.saved));
  const pieces = parseLevel(saved).pieces.map(({ mesh, at }) => `${mesh} at ${at}`);
  assert.deepEqual(pieces, ['crate at 0,2,0', 'crane at 1,0,-0.5']);

  // The page's own buttons cover no menu.
  await editor.click('Menu/More');
  await editor.click('More/View');
  await editor.click('View/Grid');
  await editor.click('Toolbar/More tools');
  assert.equal(await editor.value('Tools/Grid'), false);
  await editor.key('Escape');

  await page.setViewportSize({ width: 640, height: 360 });
  await editor.element.evaluate((element) => element.setAttribute('panels', 'scene'));
  await editor.until('the boards', () => editor.has('Boards/Palette'));
});
