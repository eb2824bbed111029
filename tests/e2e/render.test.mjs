// The render command and kit sheets, by the pixels of the files that they write.
import { existsSync } from 'node:fs';
import { decode, ink } from './pictures.mjs';
import { assert, built, check } from './support.mjs';

const KIT = built('starter/kits/starter');
const CRATE = { id: 'crate', mesh: 'crate' };

function writeLevel(folder, pieces) {
  return folder.write('a.json', { name: 'a', libraries: [{ name: 'kit', url: KIT }], pieces });
}

async function shoot(folder, pieces, flags = [], status = 0) {
  const level = writeLevel(folder, pieces);
  await folder.run(['render', level, '-o', 'a.png', '--size', '96x64', ...flags], status);
  return decode(folder.bytes('a.png'));
}

check('a level with no camera is framed on grey, wherever it stands', async (folder) => {
  const picture = await shoot(folder, [CRATE], ['--at', '5000,-300,9000', '--scale', '40']);
  assert.deepEqual([picture.width, picture.height], [96, 64]);
  assert.deepEqual(picture.at(0, 63), [149, 149, 149]);
  assert.ok(ink(picture) > 1500);
  assert.equal(ink(picture, [0, 0, 96, 1]) + ink(picture, [0, 63, 96, 1]), 0);
});

check("the level's camera and fog give way to --view", async (folder) => {
  const camera = { id: 'camera', features: { camera: { distance: 20 } } };
  const own = ink(await shoot(folder, [CRATE, camera]));
  assert.ok(own > 0 && own < 100, `${own} pixels`);
  const fog = { id: 'fog', features: { fog: { mode: 'linear', start: 0, end: 1 } } };
  assert.equal(ink(await shoot(folder, [CRATE, camera, fog])), 0);
  assert.ok(ink(await shoot(folder, [CRATE, camera, fog], ['--view', 'front'])) > 1500);
});

check('--time runs the level first', async (folder) => {
  const spinning = { ...CRATE, features: { spin: { degreesPerSecond: 45 } } };
  const flags = ['--view', 'top', '--ortho'];
  const square = ink(await shoot(folder, [spinning], flags));
  const diamond = ink(await shoot(folder, [spinning], [...flags, '--time', '1']));
  assert.ok(Math.abs(diamond / square - 0.5) < 0.1, `${diamond} pixels after ${square}`);
});

check('a level with a missing mesh is still drawn, and fails', async (folder) => {
  assert.ok(ink(await shoot(folder, [{ id: 'lost', mesh: 'crat' }], [], 1)) > 1500);
});

check('a wrong call writes nothing', async (folder) => {
  const level = writeLevel(folder, [CRATE]);
  const sizes = ['0x9', '9', '9x', '9x9x9', '-9x9', '8193x9', '99999999999999999999x9'];
  const calls = [...sizes.map((size) => ['--size', size]), ['--view', 'tpo'], ['--time', '-1']];
  for (const flags of calls) await folder.run(['render', level, '-o', 'a.png', ...flags], 2);
  await folder.run(['render', level, '-o', level], 2);
  assert.ok(!existsSync(folder.path('a.png')));
  assert.equal(JSON.parse(folder.text(level)).name, 'a');
});

check('with no graphics driver, pictures say what to install', async (folder) => {
  Object.assign(folder.env, { __EGL_VENDOR_LIBRARY_FILENAMES: folder.path('none.json') });
  const level = writeLevel(folder, [CRATE]);
  const { stderr } = await folder.run(['render', level, '-o', 'a.png'], 1);
  assert.match(stderr, /install libegl1.*\[no-graphics\]/);
  assert.ok(!existsSync(folder.path('a.png')));
  await folder.run(['check', level]);
});

check('a sheet has a thumbnail and a label, even for a long name', async (folder) => {
  await folder.exec('cp', ['-r', KIT, 'kit']);
  const name = `kit/${'Ü'.repeat(110)}.glb`;
  await folder.exec('mv', ['kit/crate.glb', name]);
  await folder.run(['kit', name, '--scene', '--sheet', 'sheet.png']);
  const sheet = decode(folder.bytes('sheet.png'));
  assert.deepEqual([sheet.width, sheet.height], [208, 236]);
  assert.ok(ink(sheet, [8, 8, 192, 192]) > 10000);
  assert.ok(ink(sheet, [0, 200, 208, 36]) > 300);
  assert.equal(ink(sheet, [0, 0, 7, 236]) + ink(sheet, [201, 0, 7, 236]), 0);
});
