// The editor finds all the work that an earlier release left in a browser.
import { readFileSync } from 'node:fs';
import { assert, check, source } from '../e2e/support.mjs';
import { EDITOR_PAGE, openPage, serve } from './browser.mjs';
import { downloaded, driveEditor, notice, opening } from './canvas.mjs';

const SAMPLE = readFileSync(source('tests/stored/browser-1.json'), 'utf8');
const { origin: FIRST_ORIGIN, site, disk } = JSON.parse(SAMPLE);

/** In the page. It uses none of the package's code, which may have changed. */
async function fillStorage(text) {
  const sample = JSON.parse(text);
  const folders = {};
  for (const [path, content] of Object.entries(sample.disk)) {
    const [folder, name] = path.split('/');
    const root = await navigator.storage.getDirectory();
    folders[folder] = await root.getDirectoryHandle(folder, { create: true });
    const file = await folders[folder].getFileHandle(name, { create: true });
    const stream = await file.createWritable();
    await stream.write(content);
    await stream.close();
  }
  const { stores } = JSON.parse(text, (_, value) => {
    if (value?.$bytes) return Uint8Array.from(atob(value.$bytes), (it) => it.charCodeAt(0));
    if (value?.$file) return new File([value.bytes], value.$file, value);
    if (value?.$map) return new Map(value.$map);
    return value?.$folder ? folders[value.$folder] : value;
  });
  const request = indexedDB.open(sample.database, sample.version);
  request.onupgradeneeded = () => {
    for (const [name, records] of Object.entries(stores)) {
      const store = request.result.createObjectStore(name);
      for (const { key, value } of records) store.put(value, key);
    }
  };
  await new Promise((resolve, reject) =>
    Object.assign(request, { onsuccess: resolve, onerror: reject }),
  );
  request.result.close();
}

const without = (text, id) => text.replace(new RegExp(`.*"id": "${id}".*\n`), '');

async function recover(editor) {
  await editor.until('the offer', () => editor.has('Recover'));
  await editor.click('Recover');
}

check('what is in browser-1.json opens', async (folder, context) => {
  for (const [path, text] of Object.entries(site)) folder.write(path, text);
  const origin = await serve({ '/yard/': folder.path('yard'), '/': EDITOR_PAGE });
  const page = await openPage({ viewport: { width: 880, height: 560 } });
  context.after(() => page.context().close());
  await page.goto(origin);
  await page.evaluate(fillStorage, SAMPLE.replaceAll(FIRST_ORIGIN, origin));
  const editor = driveEditor(page);

  await context.test('the last folder opens by itself, and offers its edits', async () => {
    await opening(editor, () => {});
    assert(editor.has('Outliner/Items/harbour') && editor.has('Recover'));
  });

  await context.test('picked files are offered, with their edits', async () => {
    await notice(editor).getByText('your earlier work on cave.json').waitFor();
    await notice(editor).getByText('Go back to it').click();
    await editor.until('the cave', () => editor.has('Outliner/Items/cave'));
    await recover(editor);
    const picked = disk['harbour/level.json'].replaceAll('harbour', 'cave');
    assert.equal(await downloaded(editor), without(picked, 'sun'));
  });

  await context.test('a folder that is picked again is known', async () => {
    await opening(editor, async (element) => {
      window.harbour = await (await navigator.storage.getDirectory()).getDirectoryHandle('harbour');
      window.saved = new Promise((resolve) => element.addEventListener('saved', resolve));
      element.openFolder(window.harbour);
    });
    await recover(editor);
    await editor.key('ctrl+s');
    const saved = await page.evaluate(async () => {
      await window.saved;
      return (await (await window.harbour.getFileHandle('level.json')).getFile()).text();
    });
    assert.equal(saved, without(disk['harbour/level.json'], 'sky'));
  });

  await context.test("a site's level has what was saved, and what was edited since", async () => {
    await opening(editor, (element) => element.setAttribute('src', '/yard/level.json'));
    await notice(editor).getByText('what you saved in this browser: level.json').waitFor();
    assert.deepEqual(editor.labels('row', 'Outliner').slice(1), ['sun', 'yard']);
    await recover(editor);
    const expected = without(site['yard/level.json'], 'sky').replace('"sun"', '"sól"');
    assert.equal(await downloaded(editor), expected);
  });
});
