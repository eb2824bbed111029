// Tries the limits of the web package in Chromium. A program's memory is its own cap; the scripts'
// heap and the time of each step have the caps below.
import { writeFileSync } from 'node:fs';
import { assert, check } from '../../e2e/support.mjs';
import { EDITOR_PAGE, browserFlags, openPage, serve } from '../../web/browser.mjs';
import { addElement, driveEditor, notice } from '../../web/canvas.mjs';
import { openViewer, writeListing } from '../../web/viewer.mjs';
import { MIB, level, square } from './files.mjs';

browserFlags.push('--js-flags=--max-old-space-size=512');

async function within(context, seconds, what, step) {
  const start = performance.now();
  await step();
  const taken = (performance.now() - start) / 1000;
  context.diagnostic(`${what} in ${taken.toFixed(1)} s`);
  assert.ok(taken <= seconds, `${what} took ${taken} s`);
  return taken;
}

check('the memory of a program', async (folder, context) => {
  const viewer = await openViewer(folder, context);
  const scattered = (count) => {
    const scatter = { meshes: ['cube'], count, footprint: square(900) };
    level(folder, { pieces: [{ id: 's', features: { scatter } }] });
    writeListing(folder, 'kit');
    return { src: `/files/${folder.write(`${count}.json`, folder.text('level.json'))}` };
  };
  await viewer.open(scattered(10));
  const before = await viewer.picture();

  await within(context, 150, '2,000,000 pieces were refused', async () => {
    await viewer.set(scattered(2_000_000));
    await viewer.shows(/out of memory/);
  });
  assert.ok((await viewer.picture()).rgba.equals(before.rgba), 'what was shown has gone');

  await within(context, 150, '900,000 opened', () => viewer.open(scattered(900_000)));
  const size = await viewer.element.evaluate(({ screen }) => screen.program.module.HEAPU8.length);
  context.diagnostic(`they took ${Math.round(size / MIB)} MiB`);
  assert.ok(size > 1024 * MIB, 'that no longer comes near the limit');
});

// Last, since Chromium then takes minutes to let go of so many files.
check('the files of a picked folder', async (folder, context) => {
  const page = await openPage({ viewport: { width: 880, height: 560 } });
  context.after(() => page.context().close());
  await page.goto(await serve({ '/': EDITOR_PAGE }));
  const editor = driveEditor(page);
  await addElement(editor);
  await page.evaluate(() => (globalThis.showDirectoryPicker = undefined));

  let written = 5; // those of `level`
  async function pick(count, name) {
    level(folder, { pieces: [{ id: name, mesh: 'cube' }] });
    folder.write('notes/.keep', '');
    for (; written < count; written++) writeFileSync(folder.path(`notes/${written}.json`), '{}');
    const [chooser] = await Promise.all([
      page.waitForEvent('filechooser'),
      page.getByText('Open folder').click(),
    ]);
    await chooser.setFiles(folder.root);
  }
  const opens = (count) =>
    within(context, 150, `${count} opened`, async () => {
      await pick(count, `of-${count}`);
      await editor.until(
        'the level',
        () => editor.has(`Outliner/Items/of-${count}`) && editor.has('Palette/house'),
      );
    });
  const [quarter, whole] = [await opens(25_000), await opens(100_000)];
  assert.ok(whole <= 8 * quarter, 'it grows too fast');

  await within(context, 60, 'one more was refused', async () => {
    await pick(100_001, 'too-many');
    await notice(editor).getByText('more than 100,000 files').waitFor();
  });
  await editor.select('of-100000');
});
