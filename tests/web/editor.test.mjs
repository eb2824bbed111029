// <ensemble-editor> in Chromium: editing, and each way in which files come and go.
import { writeFileSync } from 'node:fs';
import {
  NO_BOTTOM,
  add,
  boxes,
  byId,
  crate,
  levelText,
  openEditor,
  parseLevel,
  plainTags,
  writeKit,
} from '../e2e/editor.mjs';
import { assert, check } from '../e2e/support.mjs';
import { EDITOR_PAGE, openPage, serve } from './browser.mjs';
import { addElement, downloaded, driveEditor, notice, opening, storeSmallLayout } from './canvas.mjs';

const SIZE = { viewport: { width: 880, height: 560 } };
const YARD = levelText([crate('a', [0, 0, 0]), crate('b', [-6, 0, -6])]);

/** The folder is at /yard/, and `route`s come before it. */
async function visit(folder, context, routes) {
  writeKit(folder);
  folder.write('level.json', YARD);
  folder.write('kit/ensemble.files.json', {
    files: {
      'crate.glb': folder.bytes('kit/crate.glb').length,
      'crane.glb': folder.bytes('kit/crane.glb').length,
    },
  });
  const origin = await serve({ '/yard/': folder.root, '/': EDITOR_PAGE, ...routes });
  const page = await openPage(SIZE);
  context.after(() => page.context().close());
  await page.goto(origin);
  await storeSmallLayout(page, `${origin} /yard/level.json`, NO_BOTTOM);
  return Object.assign(driveEditor(page), { origin });
}

const openYard = (editor) =>
  opening(editor, (element) => element.setAttribute('src', '/yard/level.json'));
const nextSave = (editor) =>
  editor.element.evaluate((element) => {
    window.saved = new Promise((resolve) =>
      element.addEventListener('saved', (event) => resolve(event.detail)),
    );
  });

function dropLevel(element, text) {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], 'dropped.json'));
  element.dispatchEvent(new DragEvent('drop', { dataTransfer }));
}

async function workOnTheYard(editor) {
  await editor.click('Palette/crane');
  await editor.click(editor.pixel([-4, 0, 0]));
  await editor.key('Escape', 'Escape');
  await editor.click(editor.pixel([0, 1, 0]));
  const handle = await editor.find('Viewport/move x');
  const from = editor.onPlane(handle, [0, 0, 0], [0, 1, 0]);
  await editor.pull(handle, editor.pixel(add(from, [-2, 0, 0])));
  await editor.fill('Inspector/Rotation/Y', '22,5');
  await editor.key('ctrl+s');
}

check('the same work saves the same bytes as on the desktop', async (folder, context) => {
  const editor = await visit(folder, context);
  await editor.page.exposeFunction('store', (path, bytes) =>
    writeFileSync(folder.path('saved.json'), Buffer.from(bytes)),
  );
  await opening(editor, (element) => {
    element.save = (path, bytes) => window.store(path, [...bytes]);
    element.setAttribute('src', '/yard/level.json');
  });

  // First, since a save shows a notice that goes by itself.
  await context.test('a lost context comes back with the same picture', async () => {
    await editor.click(editor.pixel([-6, 0.5, -6]));
    await editor.hover({ x: 500, y: 8 });
    const before = await editor.picture();
    await editor.loseContext();
    assert(before.equals(await editor.picture()));
    await editor.key('Escape');
  });

  await nextSave(editor);
  await workOnTheYard(editor);
  assert.equal(await editor.page.evaluate(() => window.saved), '/yard/level.json');
  const { a, 'crane-tag': crane } = byId(parseLevel(folder.text('saved.json')).pieces);
  assert.deepEqual(
    [a.at, a.rot, crane.at],
    [
      [-2, 0, 0],
      [0, 22.5, 0],
      [-4, 0, 0],
    ],
  );

  await workOnTheYard(
    await openEditor(folder, context, ['edit', 'level.json'], { panels: NO_BOTTOM }),
  );
  assert.equal(plainTags(folder.text('saved.json')), plainTags(folder.text('level.json')));

  await context.test('a save that fails says why, and can be tried again', async () => {
    await opening(editor, (element) => {
      element.save = (path, bytes) =>
        window.isUp ? window.store(path, [...bytes]) : Promise.reject(new Error('<b>offline</b>'));
      element.open();
    });
    await editor.select('b');
    await editor.key('Delete', 'ctrl+s');
    await notice(editor).getByText('level.json was not saved: <b>offline</b>').waitFor();
    await nextSave(editor);
    await editor.page.evaluate(() => (window.isUp = true));
    await notice(editor).getByText('Try again').click();
    await editor.page.evaluate(() => window.saved);
    assert.deepEqual(Object.keys(byId(parseLevel(folder.text('saved.json')).pieces)), [
      'a',
      'crane-tag',
    ]);
  });
});

check('work on a site outlives the page', async (folder, context) => {
  const editor = await visit(folder, context);
  const id = '<script>window.wasRun = true</script>';
  await openYard(editor);
  await editor.select('a');
  await editor.fill('Inspector/Id', id);

  await editor.page.reload();
  await openYard(editor);
  await editor.click('Recover');
  assert.deepEqual(editor.labels('row', 'Outliner').slice(1), [id, 'b']);

  assert.equal(await downloaded(editor), YARD.replace('"a"', JSON.stringify(id)));
  await editor.page.reload();
  await openYard(editor);
  assert(!editor.has('Recover'));
  assert.deepEqual(editor.labels('row', 'Outliner').slice(1), [id, 'b']);
  assert.equal(await editor.page.evaluate(() => window.wasRun), undefined);

  await notice(editor).getByText('Go back to the original').click();
  await editor.until('the original', () => editor.has('Outliner/Items/a'));
});

check('a slow earlier load never replaces a later one', async (folder, context) => {
  let answer;
  const asked = {};
  asked.promise = new Promise((resolve) => (asked.resolve = resolve));
  const editor = await visit(folder, context, {
    '/yard/slow.json': (request, response) => {
      answer = () =>
        new Promise((resolve) => response.end(levelText([crate('slow', [0, 0, 0])]), resolve));
      asked.resolve();
    },
  });
  await addElement(editor, 'src="/yard/slow.json"');
  await asked.promise;
  await openYard(editor);
  await Promise.all([editor.page.waitForResponse(/slow/), answer()]);
  await editor.select('a');
  assert(!editor.has('Outliner/Items/slow'));

  await context.test('nor does a folder that is slow to list', async () => {
    await opening(editor, async (element) => {
      const handle = await navigator.storage.getDirectory();
      const listed = new Promise((resolve) => (window.list = resolve));
      handle.values = () => ({
        [Symbol.asyncIterator]: () => ({ next: () => listed.then(() => ({ done: true })) }),
      });
      window.folderOpened = element.openFolder(handle);
      element.open();
    });
    await editor.page.evaluate(() => (window.list(), window.folderOpened));
    await editor.settle();
    assert(editor.has('Outliner/Items/a'));
  });

  await context.test('nor does a drop that is slow to read', async () => {
    await opening(
      editor,
      async (element, text) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], 'early.json'));
        const drop = new DragEvent('drop', { dataTransfer });
        while (performance.now() < drop.timeStamp + 1)
          await new Promise((resolve) => setTimeout(resolve));
        element.open();
        element.dispatchEvent(drop);
      },
      levelText([]),
    );
    assert(editor.has('Outliner/Items/a'));
  });
});

check('a host gives every file', async (folder, context) => {
  const editor = await visit(folder, context);
  const level = { name: 'own', pieces: [{ id: 'box', mesh: 'crate', features: { glow: {} } }] };
  await opening(
    editor,
    (element, [text, model]) => {
      const files = {
        '/a/own.json': text,
        '/models': ['crate.glb'],
        '/models/crate.glb': new Uint8Array(model),
        '/p.json': '{"features": {"glow": {"title": "Soft glow"}}}',
      };
      Object.assign(element, { load: async (path) => files[path], libraries: { kit: '/models' } });
      element.setAttribute('project', 'p.json');
      element.setAttribute('src', 'a/own.json');
    },
    [JSON.stringify(level), [...boxes({ name: 'crate' })]],
  );
  await editor.select('box');
  await editor.find('Palette/crate');
  await editor.says(/Soft glow/);

  // This host lists no folder of levels, so the editor cannot know what is there.
  await context.test('a file that was never read is not overwritten unasked', async () => {
    await opening(editor, (element) => {
      const { load } = element;
      window.stored = { '/a/other.json': '{"name": "theirs"}' };
      element.load = (path) => window.stored[path] ?? load(path);
      element.save = (path, bytes) => {
        if (window.isDown) throw new Error('offline');
        window.stored[path] = new TextDecoder().decode(bytes);
      };
      element.open();
    });
    const stored = await editor.element.evaluate(async ({ screen }) => {
      const { files } = screen.program;
      files.info('/a/other.json');
      files.write('/a/other.json', new TextEncoder().encode('mine'));
      await files.catchUp();
      return [
        new TextDecoder().decode(files.read('/a/other.json')),
        window.stored['/a/other.json'],
      ];
    });
    assert.deepEqual(stored, ['mine', '{"name": "theirs"}']);
    await notice(editor).getByText('Take the one on disk').click();
  });

  await context.test('nor is one that has changed since a save failed', async () => {
    await editor.page.evaluate(() => (window.isDown = true));
    await editor.select('box');
    await editor.key('Delete', 'ctrl+s');
    await notice(editor).getByText('own.json was not saved: offline').waitFor();
    await opening(editor, (element) => {
      window.isDown = false;
      window.stored['/a/own.json'] = '{"name": "newer"}';
      element.open();
    });
    await notice(editor).getByText('own.json was not saved, because it has changed').waitFor();
    assert.match(await editor.page.evaluate(() => window.stored['/a/own.json']), /newer/);
  });

  await context.test('a save made while the level opens again is not undone', async () => {
    await notice(editor).getByText('Overwrite it').click();
    await opening(
      editor,
      (element, text) => {
        const { load, screen } = element;
        element.load = async (path) => {
          const found = await load(path);
          if (path === '/a/own.json' && !window.hasSaved) {
            window.hasSaved = true;
            screen.program.files.write('/a/own.json', new TextEncoder().encode(text));
          }
          return found;
        };
        element.open();
      },
      levelText([{ id: 'late', mesh: 'crate' }], { libraries: [] }),
    );
    assert(editor.has('Outliner/Items/late'));
  });
});

check('a folder is saved into, followed, and opened again', async (folder, context) => {
  const editor = await visit(folder, context);
  // The browser's own storage gives the same kind of handle as its picker, which no test can click.
  const disk = (path, content) =>
    editor.page.evaluate(
      async ([steps, bytes]) => {
        let at = await navigator.storage.getDirectory();
        for (const step of steps.slice(0, -1))
          at = await at.getDirectoryHandle(step, { create: true });
        const file = await at.getFileHandle(steps.at(-1), { create: Boolean(bytes) });
        if (!bytes) return (await file.getFile()).text();
        const stream = await file.createWritable();
        await stream.write(new Uint8Array(bytes));
        return stream.close();
      },
      [path.split('/'), content && [...Buffer.from(content)]],
    );
  for (const path of ['level.json', 'kit/crate.glb', 'kit/crane.glb'])
    await disk(path, folder.bytes(path));
  await addElement(editor);
  await editor.page.evaluate(
    () => void (window.showDirectoryPicker = () => navigator.storage.getDirectory()),
  );
  await editor.page.getByText('Open folder').click();
  await editor.until('the folder', () => editor.has('Palette/crane'));

  await disk('level.json', YARD.replace('"b"', '"theirs"'));
  await editor.until('their change', () => editor.has('Outliner/Items/theirs'));

  await editor.element.evaluate(
    (element, bytes) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], 'barrel.glb'));
      element.dispatchEvent(new DragEvent('drop', { dataTransfer }));
    },
    [...boxes({ name: 'barrel' })],
  );
  await editor.until('the new library', () => editor.has('Palette/barrel'));
  await editor.select('a');
  await nextSave(editor);
  await editor.key('Delete', 'ctrl+s');
  await editor.page.evaluate(() => window.saved);
  const saved = parseLevel(await disk('level.json'));
  assert.deepEqual(
    [saved.libraries.at(-1).url, saved.pieces.map(({ id }) => id)],
    ['kits/barrel.glb', ['theirs']],
  );
  assert.match(await disk('kits/barrel.glb'), /^glTF/);

  await editor.page.reload();
  await addElement(editor);
  await editor.until('the folder again', () => editor.has('Outliner/Items/theirs'));
});

check('picked files are a project', async (folder, context) => {
  const editor = await visit(folder, context);
  await addElement(editor);
  await editor.page.evaluate(() => (window.showDirectoryPicker = undefined));
  const [chooser] = await Promise.all([
    editor.page.waitForEvent('filechooser'),
    editor.page.getByText('Open folder').click(),
  ]);
  await chooser.setFiles(folder.root);
  await editor.until(
    'the level',
    () => editor.has('Outliner/Items/b') && editor.has('Palette/crane'),
  );

  await context.test('work on them can be gone back to from other files', async () => {
    await editor.select('b');
    await editor.key('Delete');
    await opening(editor, dropLevel, levelText([crate('other', [0, 0, 0])]));
    await notice(editor).getByText('your earlier work on level.json').waitFor();
    await notice(editor).getByText('Go back to it').click();
    await editor.until('the offer', () => editor.has('Recover'));
    await editor.click('Recover');
    assert.deepEqual(editor.labels('row', 'Outliner').slice(1), ['a']);
  });
});
