// The render command and kit sheets, by the pixels of the files that they write.
import { existsSync } from 'node:fs';
import { inflateSync } from 'node:zlib';
import { assert, built, check } from './support.mjs';

/** Reads an 8-bit RGB PNG. */
function decode(file) {
  const [width, height] = [file.readUInt32BE(16), file.readUInt32BE(20)];
  assert.deepEqual([...file.subarray(24, 26)], [8, 2]);
  const chunks = [];
  for (let at = 8; at < file.length; at += 12 + file.readUInt32BE(at)) {
    const body = file.subarray(at + 8, at + 8 + file.readUInt32BE(at));
    if (file.toString('latin1', at + 4, at + 8) === 'IDAT') chunks.push(body);
  }
  const filtered = inflateSync(Buffer.concat(chunks));
  const stride = 3 * width;
  const rgb = new Uint8Array(stride * height);
  const byte = (x, y) => (x < 0 || y < 0 ? 0 : rgb[y * stride + x]);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < stride; x++) {
      const [left, above, corner] = [byte(x - 3, y), byte(x, y - 1), byte(x - 3, y - 1)];
      const miss = (value) => Math.abs(left + above - corner - value);
      const paeth = [left, above, corner].sort((a, b) => miss(a) - miss(b))[0];
      const guess = [0, left, above, (left + above) >> 1, paeth][filtered[y * (stride + 1)]];
      rgb[y * stride + x] = filtered[y * (stride + 1) + 1 + x] + guess;
    }
  }
  const at = (x, y) => [0, 1, 2].map((channel) => byte(3 * x + channel, y));
  return { width, height, at };
}

/** How many pixels of a rectangle differ from the one in its top left corner. */
function ink(picture, [left, top, width, height] = [0, 0, picture.width, picture.height]) {
  const paper = picture.at(left, top).join();
  let count = 0;
  for (let y = top; y < top + height; y++) {
    for (let x = left; x < left + width; x++) count += Number(picture.at(x, y).join() !== paper);
  }
  return count;
}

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
