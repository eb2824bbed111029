import { statSync } from 'node:fs';
import { assert, check } from './support.mjs';

const MESSY = '{"name":"城",\r\n"pieces":[{"id":"a","at":[1.50,0,0]},// mine\r\n]}';
const TIDY = [
  '{',
  '  "name": "城",',
  '  "pieces": [',
  '    { "id": "a", "at": [1.50, 0, 0] } // mine',
  '  ]',
  '}',
  '',
].join('\r\n');

check('the encoding and line ends stay', async (folder) => {
  const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
  folder.write('plain.json', MESSY);
  folder.write('wide.json', utf16(MESSY));
  await folder.run(['fmt', 'plain.json', 'wide.json']);
  assert.equal(folder.text('plain.json'), TIDY);
  assert.deepEqual(folder.bytes('wide.json'), utf16(TIDY));
});

check('--check names the files that would change, and writes nothing', async (folder) => {
  const files = [folder.write('tidy.json', TIDY), folder.write('messy.json', MESSY)];
  const { problems } = await folder.json(['fmt', ...files, '--check', '--json'], 1);
  assert.deepEqual(
    problems.map(({ code, file }) => [code, file]),
    [['not-formatted', 'messy.json']],
  );
  assert.equal(folder.text('messy.json'), MESSY);
  await folder.run(['fmt', 'tidy.json', '--check']);
});

check('a tidy file is not written again', async (folder) => {
  const stamp = () => statSync(folder.path('a.json'), { bigint: true }).ctimeNs;
  folder.write('a.json', TIDY);
  const before = stamp();
  assert.equal((await folder.run(['fmt', 'a.json'])).stdout, '');
  assert.equal(stamp(), before);
});

check('a broken file is left alone, and the others are still done', async (folder) => {
  const broken = { 'cut.json': '{"name":', 'twice.json': '{"a":1,"a":2}' };
  for (const [name, text] of Object.entries(broken)) folder.write(name, text);
  await folder.run(['fmt', ...Object.keys(broken), folder.write('a.json', MESSY)], 1);
  for (const [name, text] of Object.entries(broken)) assert.equal(folder.text(name), text);
  assert.equal(folder.text('a.json'), TIDY);
  await folder.run(['fmt', 'absent.json'], 2);
});
