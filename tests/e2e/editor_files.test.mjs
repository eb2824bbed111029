// The editor and its files: the dialogs, and each way in which work could be lost.
import { lstatSync, mkdirSync, readdirSync, renameSync, symlinkSync } from 'node:fs';
import { boxes, byId, crate, HIDDEN, levelText, openEditor, parseLevel } from './editor.mjs';
import { add, writeKit } from './editor.mjs';
import { decode, ink } from './pictures.mjs';
import { assert, check, PROGRAM } from './support.mjs';

const SMALL = { panels: { Palette: HIDDEN, Inspector: HIDDEN }, width: 640, height: 400 };
const PLACES = { box: [0, 0, 0], bin: [3, 0, 0] };
const ORIGINAL = levelText([crate('box', PLACES.box), crate('bin', PLACES.bin)]);

const piecesOf = (folder, name) => byId(parseLevel(folder.text(name)).pieces);

/** One edit: by a step of the grid, which is half a metre. */
async function raise(editor, id) {
  await editor.click(editor.pixel(add(PLACES[id], [0, 0.9, 0.5])));
  await editor.key('Prior');
}

/** In the file dialog that is open. */
async function answer(editor, path) {
  await editor.key('ctrl+a');
  await editor.type(`${path}\n`);
}

check('levels are made, opened, saved, imported and exported', async (folder, context) => {
  writeKit(folder);
  folder.write('level.json', ORIGINAL);
  folder.write('extra/barrel.glb', boxes({ name: 'barrel' }));
  mkdirSync(folder.path('deep/down'), { recursive: true });
  symlinkSync('level.json', folder.path('link.json'));
  const editor = await openEditor(folder, context, ['edit'], SMALL);

  await editor.step('the start page makes a level, which is named when it is saved', async () => {
    assert.equal(await editor.title(), 'Ensemble');
    await editor.click('New level');
    assert.equal(await editor.title(), 'Untitled - Ensemble');
    await editor.key('ctrl+i');
    await answer(editor, 'extra/barrel.glb');
    await editor.key('ctrl+s');
    await answer(editor, 'fresh');
    assert.equal(await editor.title(), 'fresh.json - Ensemble');
    const { libraries } = parseLevel(folder.text('fresh.json'));
    assert.deepEqual(libraries, [{ name: 'barrel', url: 'extra/barrel.glb' }]);
  });

  await editor.step('a save through a symbolic link keeps the link', async () => {
    await editor.key('ctrl+o');
    await editor.doubleClick('Files/link.json');
    await raise(editor, 'box');
    await editor.key('ctrl+s');
    assert(lstatSync(folder.path('link.json')).isSymbolicLink());
    assert.deepEqual(piecesOf(folder, 'level.json').box.at, [0, 0.5, 0]);
  });

  await editor.step('it exports a model and a picture', async () => {
    await editor.clickEach('File', 'Export a GLB…');
    await answer(editor, 'out.glb');
    const glb = folder.bytes('out.glb');
    const { nodes } = JSON.parse(glb.subarray(20, 20 + glb.readUInt32LE(12)));
    const box = nodes.find(({ name }) => name === 'box');
    assert.deepEqual(box.translation ?? box.matrix.slice(12, 15), [0, 0.5, 0]);

    await editor.clickEach('File', 'Export a picture…');
    await answer(editor, 'out.png');
    const picture = decode(folder.bytes('out.png'));
    const [, , width, height] = editor.camera().rect;
    assert(Math.abs(picture.width / picture.height - width / height) < 0.01);
    assert(ink(picture, [0, picture.height >> 1, picture.width, 1]) > 100);
  });

  await editor.step('under another folder, the kit is still found', async () => {
    await editor.key('ctrl+shift+s');
    await answer(editor, 'deep/down/copy.json');
    assert.equal(parseLevel(folder.text('deep/down/copy.json')).libraries[0].url, '../../kit');
    assert(editor.has('No problems.'));
    await folder.run(['check', 'deep/down/copy.json']);
  });

  await editor.step('it asks before it drops edits', async () => {
    await raise(editor, 'bin');
    await editor.key('ctrl+n');
    await editor.click('Unsaved edits/Cancel');
    assert.equal(await editor.title(), 'copy.json* - Ensemble');
    await editor.key('ctrl+w');
    await editor.clickEach('Unsaved edits/Discard', 'Recent/copy.json');
    assert.deepEqual(piecesOf(folder, 'deep/down/copy.json').bin.at, [3, 0, 0]);
    await raise(editor, 'bin');
    await editor.key('ctrl+q');
    await editor.click('Unsaved edits/Save');
    assert.equal(await editor.ended, 0, editor.stderr);
    assert.deepEqual(piecesOf(folder, 'deep/down/copy.json').bin.at, [3, 0.5, 0]);
  });
});

check('nothing is lost to what happens on the disk', async (folder, context) => {
  const broken = ORIGINAL.replace('"bin"', '"bin" oops');
  writeKit(folder, 'moved');
  folder.write('level.json', broken);
  const editor = await openEditor(folder, context, ['edit', 'level.json'], SMALL);
  const showsRow = (id) => editor.until(`the row ${id}`, () => editor.has(`Items/${id}`));

  await editor.step('a file that does not parse shows its error, until it is mended', async () => {
    await editor.says(/line 7, column 17/);
    await editor.key('ctrl+s');
    assert.equal(folder.text('level.json'), broken);
    folder.write('level.json', ORIGINAL);
    await showsRow('bin');
  });

  await editor.step('a kit that has moved is located', async () => {
    await raise(editor, 'box');
    await editor.click('Locate…');
    await answer(editor, 'moved');
    assert(editor.has('No problems.') && !editor.has('Notice'));
    const { libraries, pieces } = await editor.save();
    assert.deepEqual(libraries, [{ name: 'kit', url: 'moved' }]);
    assert.deepEqual(Object.values(pieces), [crate('box', [0, 0.5, 0]), crate('bin', [3, 0, 0])]);
  });

  await editor.step('a half-written model stays as it was, until it is whole', async () => {
    const middle = async () => {
      await editor.key('f');
      return editor.camera().target[1];
    };
    const tall = boxes({ name: 'crate', size: [1, 4, 1] });
    await editor.select('bin');
    folder.write('moved/crate.glb', tall.subarray(0, tall.length >> 1));
    await editor.says(/crate\.glb/);
    assert.equal(await middle(), 0.5);
    folder.write('moved/crate.glb', tall);
    await editor.until('the new model', async () => (await middle()) === 2);
  });

  const changeOnDisk = (from, to) => {
    folder.write('next.tmp', folder.text('level.json').replace(from, to));
    renameSync(folder.path('next.tmp'), folder.path('level.json'));
  };

  await editor.step('a change on disk is loaded', async () => {
    changeOnDisk('"bin"', '"tub"');
    await showsRow('tub');
    assert.equal(await editor.title(), 'level.json - Ensemble');
  });

  await editor.step('under unsaved edits it asks, and a save asks again', async () => {
    await raise(editor, 'box');
    changeOnDisk('"tub"', '"vat"');
    await editor.says(/has changed on disk, and you have unsaved edits/);
    await editor.key('ctrl+s');
    await editor.click('Changed on disk/Cancel');
    assert(piecesOf(folder, 'level.json').vat && editor.has('Items/tub'));
    await editor.click('Load from disk');
    assert(editor.has('Items/vat'));
    await editor.key('ctrl+z');
    const { pieces } = await editor.save();
    assert.deepEqual([pieces.box.at, pieces.tub.at], [[0, 1, 0], [3, 0, 0]]);
  });
  await editor.quit();
});

check('nothing is lost to a full disk, or to a crash', async (folder, context) => {
  const large = levelText([crate('box', [0, 0, 0])], { values: { notes: 'x'.repeat(300_000) } });
  writeKit(folder);
  folder.write('level.json', large);
  // With this signal ignored, a write past the size limit fails as one to a full disk does.
  const ignoring = ['-c', 'trap "" XFSZ; exec "$@"', 'sh', PROGRAM, 'edit', 'level.json'];
  let editor = await openEditor(folder, context, ignoring, { ...SMALL, program: 'sh' });
  const limit = (size) =>
    folder.exec('prlimit', [`--pid=${editor.process.pid}`, `--fsize=${size}:`]);

  await editor.step('a save that fails says so, and leaves the file and the edits', async () => {
    await raise(editor, 'box');
    const files = readdirSync(folder.root);
    await limit(200_000);
    await editor.key('ctrl+s');
    await limit('unlimited');
    assert(editor.has('That did not work'));
    assert(folder.text('level.json') === large);
    assert.deepEqual(readdirSync(folder.root), files);
    await editor.click('OK');
    assert.equal(await editor.title(), 'level.json* - Ensemble');
  });

  await editor.step('killed in a drag, it offers every finished edit', async () => {
    await raise(editor, 'box');
    const { x, y } = await editor.press('move x');
    await editor.hover({ x: x + 60, y: y + 30 });
    await editor.kill();
    editor = await openEditor(folder, context, ['edit', 'level.json'], SMALL);
    await editor.says(/2 unsaved edits to level\.json/);
    await editor.click('Recover');
    assert.deepEqual((await editor.save()).pieces.box.at, [0, 1, 0]);
  });

  await editor.step('and those of an untitled level', async () => {
    await editor.select('box');
    await editor.key('ctrl+c', 'ctrl+n', 'ctrl+v');
    assert.equal(await editor.title(), 'Untitled* - Ensemble');
    await editor.kill();
    editor = await openEditor(folder, context, ['edit'], SMALL);
    await editor.says(/1 unsaved edit to an untitled level/);
    await editor.click('Recover');
    await editor.key('ctrl+s');
    await answer(editor, folder.path('found.json'));
    assert.deepEqual(piecesOf(folder, 'found.json'), { box: crate('box', [0, 1, 0]) });
    await folder.run(['check', 'found.json']);
    await editor.quit();
  });
});
