// The diagnostics page, and with it that a browser and the desktop compute the same bytes.
import { readFileSync } from 'node:fs';
import { assert, built, check } from '../e2e/support.mjs';
import { linesOf, nativeContracts } from '../e2e/web.mjs';
import { openPage, serve } from './browser.mjs';

/** Gives the page once it has its verdict. A file replaces the package's of that name. */
async function diagnose(context, files = {}, query = '?limit=600') {
  const routes = Object.entries(files).map(([name, content]) => [
    `/ensemble/${name}`,
    (request, response) => {
      response.writeHead(200, { 'content-type': 'text/javascript' }).end(content);
    },
  ]);
  const page = await openPage();
  context.after(() => page.context().close());
  await page.goto(`${await serve(Object.fromEntries(routes))}/ensemble/diagnostics.html${query}`);
  const verdict = await page.getByRole('status').filter({ hasNotText: 'Running' }).textContent();
  return { page, verdict };
}

async function downloadOf(page) {
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByText('Download').click(),
  ]);
  return readFileSync(await download.path());
}

check('the download is the native result, byte for byte', async (folder, context) => {
  const { page, verdict } = await diagnose(context);
  const [found, native] = [await downloadOf(page), nativeContracts()];
  assert.deepEqual(String(found).split('\n'), String(native).split('\n'));
  assert(found.equals(native));
  assert.equal(verdict, 'All 5 results are the same as on the desktop.');
  assert.equal((await page.locator('pre').allTextContents()).join(''), String(native));
  await page.locator('#browser dd').first().waitFor();
  assert.match(
    await page.locator('#browser').innerText(),
    /WebGL 2\sYes.*\sWebXR\s.+\sFolder access\sYes/,
  );
  assert.deepEqual(page.errors, []);
});

check('a checkpoint of the crypt resumes to the same digest', async (folder, context) => {
  const crypt = (name) => built('starter/crypt', name);
  await folder.run(['pack', crypt('crypt.json'), crypt('grove.json'), '-o', 'world.json']);
  const simulate = [
    'world',
    'simulate',
    'world.json',
    '--inputs',
    crypt('walkthrough.json'),
    '--ticks',
  ];
  await folder.run([...simulate, '1180', '--checkpoint', 'lift.json']);
  const { digest } = await folder.json([
    ...simulate,
    String(1860 - 1180),
    '--restore',
    'lift.json',
  ]);

  const { page, verdict } = await diagnose(context, {
    'contracts/hall.json': folder.bytes('world.json'),
    'contracts/inputs.json': readFileSync(crypt('walkthrough.json')),
    'contracts/checkpoint.json': folder.bytes('lift.json'),
  });
  const [, first, ...rest] = linesOf(String(await downloadOf(page)).split('# checkpoint')[1]);
  assert.deepEqual([first.tick, first.on, rest.at(-1)], [1181, 'lift', { digest }]);
  assert.equal(verdict, 'Not the same as on the desktop: simulation, checkpoint.');
});

check('a worker that hangs is ended', async (folder, context) => {
  const { page, verdict } = await diagnose(
    context,
    { 'wasm/diagnostics.js': 'for (;;);' },
    '?limit=0.5',
  );
  assert.equal(verdict, 'The worker was ended: it took more than 0.5 s.');
  await Promise.all(page.workers().map((worker) => worker.waitForEvent('close')));
});

check('a worker that crashes is said to', async (folder, context) => {
  const { verdict } = await diagnose(context, {
    'wasm/diagnostics.js': 'throw new Error("<b>no</b>")',
  });
  assert.equal(verdict, 'The worker was ended: it crashed (Error: <b>no</b>).');
});
