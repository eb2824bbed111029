// ensemble.h and ensemble.c with gcc, with clang and from C++. ../windows has MinGW.
import { cpSync, readFileSync } from 'node:fs';
import { assert, built, check, source } from '../../e2e/support.mjs';
import { WARNINGS, compareMatrices, copyGame } from './support.mjs';

// With this a compiler fuses multiplies and adds, unless the file itself forbids it.
const FUSING = /\bfma\b/.test(readFileSync('/proc/cpuinfo', 'utf8')) ? ['-mfma'] : [];
const FUSED = /\bv?fn?m(add|sub)/;

const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAIAAAABCAIAAAB7QOjdAAAAD0lEQVR4nGP4z8DA8J8BAAf/Af8Bf4mn' +
    'AAAAAElFTkSuQmCC',
  'base64',
);

const compile = (folder, compiler, ...args) => folder.exec(compiler, [...WARNINGS, ...args]);
const play = (folder, ...args) => folder.exec(folder.path('game'), args);

async function assertNothingIsFused(folder, object) {
  const { stdout } = await folder.exec('objdump', ['-d', '--no-show-raw-insn', object]);
  assert.equal(stdout.split('\n').find((line) => FUSED.test(line)), undefined);
}

const withPattern = (match) => ({
  name: 'yard',
  libraries: [{ name: 'starter', url: 'starter/kits/starter' }],
  pieces: [{ id: 'mill', mesh: 'crane', subsystems: [{ match, label: 'part' }] }],
});

check('gcc: a game in C or C++ gets the matrices of the command', async (folder) => {
  copyGame(folder);
  // GNU C is the dialect in which gcc fuses, and its default.
  await compile(folder, 'gcc', '-std=gnu11', '-O2', ...FUSING, '-c', 'ensemble.c');
  await compile(folder, 'gcc', '-std=c11', '-fsyntax-only', 'ensemble.c');
  await assertNothingIsFused(folder, 'ensemble.o');
  await compile(folder, 'gcc', '-std=c11', 'game.c', 'ensemble.o', '-lm', '-o', 'game');
  await compareMatrices(folder, (level) => play(folder, level));
  for (const compiler of ['g++', 'clang++']) {
    const sources = ['-x', 'c++', 'game.c', '-x', 'none', 'ensemble.o'];
    await compile(folder, compiler, '-std=c++11', ...sources, '-o', 'game');
    await compareMatrices(folder, (level) => play(folder, level));
  }

  // The game's link sees the functions of the header, all of them and nothing else.
  const symbols = await folder.exec('nm', ['-g', '--defined-only', '-j', 'ensemble.o']);
  const header = folder.text('ensemble.h').replace(/\/\*[^]*?\*\//g, '');
  const declared = [...header.matchAll(/^(?!static|typedef)\w[^(\n]*\b(ens_\w+)\(/gm)];
  assert.deepEqual(
    symbols.stdout.trim().split('\n').sort(),
    declared.map(([, name]) => name).sort(),
  );

  // What needs a library says so.
  const image = await play(folder, '--decode', folder.write('flag.png', PNG));
  assert.match(image.stderr, /this build has no stb_image/);
  await play(folder, folder.write('plain.json', withPattern('^Jib')));
  const level = folder.write('regex.json', withPattern('Jib|Hook'));
  const refusal = await folder.exec(folder.path('game'), [level], 1);
  assert.match(refusal.stderr, /"\|" needs a regex engine/);
  const extension = 'KHR_draco_mesh_compression';
  folder.write('packed/rock.gltf', {
    asset: { version: '2.0' },
    extensionsUsed: [extension],
    extensionsRequired: [extension],
  });
  const rocks = folder.write('rocks.json', {
    name: 'rocks',
    libraries: [{ name: 'packed', url: 'packed' }],
    pieces: [{ id: 'rock', mesh: 'rock' }],
  });
  const packed = await folder.exec(folder.path('game'), [rocks], 1);
  assert.match(packed.stderr, /requires KHR_draco_mesh_compression, which this build cannot read/);
});

check('clang: a game gets the matrices of the command', async (folder) => {
  copyGame(folder);
  await compile(folder, 'clang', '-std=c11', ...FUSING, '-c', 'ensemble.c');
  await assertNothingIsFused(folder, 'ensemble.o');
  await compile(folder, 'clang', '-std=c11', 'game.c', 'ensemble.o', '-lm', '-o', 'game');
  await compareMatrices(folder, (level) => play(folder, level));
});

check('the search for fused instructions finds one', async (folder, context) => {
  if (FUSING.length === 0) return context.skip('this processor has none');
  folder.write('fused.c', 'double fused(double a, double b) { return a * b + 1; }\n');
  await folder.exec('gcc', ['-O2', ...FUSING, '-c', 'fused.c']);
  await assert.rejects(assertNothingIsFused(folder, 'fused.o'), /madd/);
});

check('defines switch the libraries on', async (folder) => {
  copyGame(folder);
  const defines = ['STB_IMAGE', 'WEBP', 'MESHOPT', 'PCRE2'].map((name) => `-DENS_HAVE_${name}`);
  const libraries = ['-lwebp', '-lmeshoptimizer', '-lpcre2-8', '-lm'];
  const sources = ['game.c', 'ensemble.c'];
  await compile(folder, 'clang', '-fwrapv', ...defines, ...sources, ...libraries, '-o', 'game');
  assert.equal((await play(folder, '--decode', folder.write('flag.png', PNG))).stdout, '2 by 1\n');
  await play(folder, folder.write('regex.json', withPattern('Jib|Hook')));
});

check('C++ and fast maths are refused in so many words', async (folder) => {
  copyGame(folder);
  const refusalOf = async (...flags) =>
    (await folder.exec('gcc', [...flags, '-E', 'ensemble.c', '-o', 'ensemble.i'], 1)).stderr;
  assert.match(await refusalOf('-x', 'c++'), /Compile ensemble.c as C\./);
  assert.match(await refusalOf('-ffast-math'), /with -fno-fast-math/);
});

check('they come out the same from a folder with brackets in its name', async (folder) => {
  for (const name of ['CMakeLists.txt', 'LICENSE', 'cmake', 'include', 'src', 'tools/drop-in'])
    cpSync(source(name), folder.path(`game [old]/${name}`), { recursive: true });
  await folder.exec('cmake', ['-DOUTPUT=vendor', '-P', 'game [old]/tools/drop-in/join.cmake']);
  for (const name of ['ensemble.h', 'ensemble.c'])
    assert.ok(folder.bytes(`vendor/${name}`).equals(readFileSync(built('drop-in', name))), name);
});
