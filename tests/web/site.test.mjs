// The pages of `ensemble web` and `ensemble edit --browser`, in Chromium.
import { createHash } from 'node:crypto';
import { rmSync } from 'node:fs';
import { boxes, byId, crate, levelText, parseLevel, writeKit } from '../e2e/editor.mjs';
import { assert, check } from '../e2e/support.mjs';
import { editInBrowser } from '../e2e/web.mjs';
import { PACKAGE, openPage, serve } from './browser.mjs';
import { driveEditor } from './canvas.mjs';
import { HEIGHT, Viewer, WIDTH, difference, renderNatively } from './viewer.mjs';

const EDITOR_SIZE = { viewport: { width: 880, height: 560 } };

const mayLeave = () => window.dispatchEvent(new Event('beforeunload', { cancelable: true }));

/** `page.troubles` gathers the requests that go elsewhere, and the errors in the console. */
async function visit(context, url, options) {
  const page = await openPage(options);
  context.after(() => page.context().close());
  page.troubles = [];
  page.on('console', (message) => message.type() === 'error' && page.troubles.push(message.text()));
  await page.route(
    (asked) => asked.origin !== new URL(url).origin,
    (route) => {
      page.troubles.push(route.request().url());
      return route.abort();
    },
  );
  await page.goto(String(url));
  return page;
}

check('a site shows the level, or edits it, from any path of a host', async (folder, context) => {
  const [kit, url, name] = ['é #1 100%', 'https://example.invalid/boat.glb', '<b>yard</b>'];
  writeKit(folder, `work/${kit}`);
  const hash = createHash('sha256').update(url).digest('hex').slice(0, 32);
  folder.write(`.cache/ensemble/${hash}/boat.glb`, boxes({ name: 'boat', size: [3, 0.5, 1] }));
  folder.write('far/tower.glb', boxes({ name: 'tower', size: [1, 4, 1] }));
  const libraries = [
    { name: 'kit', url: `..\\${kit}` },
    { name: 'sea', url },
    { name: 'far', url: folder.path('FAR') },
  ];
  const pieces = [
    crate('a', [0, 0, 0]),
    { id: 'b', mesh: 'boat', at: [3, 0, 0] },
    { id: 'c', mesh: 'tower', at: [-3, 0, 0] },
  ];
  const level = folder.write('work/my levels/yard?.json', levelText(pieces, { name, libraries }));
  folder.env.ENSEMBLE_WEB = PACKAGE;
  await folder.run(['web', level, '-o', 'sites/shown']);
  await folder.run(['web', level, '-o', 'sites/edited', '--editor']);
  const native = await renderNatively(folder, level);
  for (const sources of ['work', 'far', '.cache'])
    rmSync(folder.path(sources), { recursive: true });
  const routes = { '/ensemble/': folder.path('none'), '/some one/': folder.path('sites') };
  const host = `${await serve(routes)}/some one`;

  const page = await visit(context, `${host}/shown/index.html`, {
    viewport: { width: WIDTH, height: HEIGHT },
    reducedMotion: 'reduce',
  });
  const viewer = new Viewer(page);
  assert(difference(await viewer.picture(), native) < 0.005);
  assert.deepEqual(await viewer.element.evaluate((element) => element.problems), []);
  assert.deepEqual(
    [await page.title(), await page.locator('b').count(), page.troubles],
    [name, 0, []],
  );
  await page.goto(`${host}/shown/ensemble/diagnostics.html?limit=600`);
  await page.getByText('All 5 results are the same').waitFor();

  const editor = driveEditor(await visit(context, `${host}/edited/index.html`, EDITOR_SIZE));
  await editor.until('the whole kit', () => editor.has('Palette/crane'));
  assert(editor.has('Outliner/Items/b'));
  assert.deepEqual(editor.page.troubles, []);
});

check(
  'edit --browser saves to the disk, follows it, and overwrites nothing unasked',
  async (folder, context) => {
    writeKit(folder, 'game/kit');
    writeKit(folder, 'outside');
    const libraries = [
      { name: 'kit', url: 'kit' },
      { name: 'other', url: '../outside/crane.glb' },
    ];
    const write = (...ids) =>
      folder.write(
        'game/é #1.json',
        levelText(
          ids.map((id, i) => crate(id, [2 * i, 0, 0])),
          { libraries },
        ),
      );
    const level = write('a', 'b');
    const idsOnDisk = () => Object.keys(byId(parseLevel(folder.text(level)).pieces)).join(' ');
    folder.env.ENSEMBLE_WEB = PACKAGE;
    const server = await editInBrowser(folder, context, level);
    const editor = driveEditor(await visit(context, server.url, EDITOR_SIZE));
    const { page } = editor;
    assert.match(
      await page.getByRole('alert').textContent(),
      /crane\.glb: .* outside the project's folder/,
    );
    await page.getByRole('alert').getByText('Close').click();

    await editor.until('the level', () => editor.has('Outliner/Items/b'));
    await editor.select('b');
    await editor.key('Delete', 'ctrl+s');
    await editor.until('the save', () => idsOnDisk() === 'a');
    await page.waitForFunction(mayLeave);
    // As git does, it takes the file away first.
    const missed = page.waitForResponse(
      (answer) => answer.status() === 404 && /\/files\/.*1\.json$/.test(answer.url()),
    );
    rmSync(folder.path(level));
    await missed;
    write('a', 'c');
    await editor.until('the change on disk', () => editor.has('Outliner/Items/c'));
    folder.write('game/kit/barrel.glb', boxes({ name: 'barrel' }));
    await editor.until('a new model', () => editor.has('Palette/barrel'));
    // It asks for files that need not exist, such as a kit's notes.
    assert.deepEqual(
      page.troubles.filter((text) => !text.includes('404')),
      [],
    );

    // The page hears of this change only when it saves.
    const polls = (url) => url.pathname.includes('/stamps/');
    const held = [];
    await page.route(polls, (route) => held.push(route));
    await editor.select('c');
    await editor.key('Delete');
    await editor.until('a poll', () => held.length > 0);
    write('a', 'c', 'd');
    await editor.key('ctrl+s');
    await editor.until('the look before the save', () => held.length > 1);
    await page.route(polls, (route) => route.continue());
    for (const route of held) await route.continue();
    await page.getByText('was not saved, because it has changed on disk').waitFor();
    assert.equal(idsOnDisk(), 'a c d');
    await page.getByText('Overwrite it').click();
    await editor.until('the overwriting', () => idsOnDisk() === 'a');

    // A file that cannot be looked at is not taken to be missing.
    await page.waitForFunction(mayLeave);
    await page.route(polls, (route) => route.fulfill({ status: 500, body: 'the disk is busy' }));
    await editor.select('a');
    await editor.key('Delete', 'ctrl+s');
    await page.getByText('was not saved: the disk is busy').waitFor();
    assert.deepEqual([idsOnDisk(), await page.evaluate(mayLeave)], ['a', false]);

    await page.unroute(polls);
    assert.equal((await server.stop()).status, 0);
    await page.getByText('Try again').click();
    await page.getByText('was not saved: "ensemble edit --browser" does not answer').waitFor();
  },
);
