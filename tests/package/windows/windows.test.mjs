// ensemble.exe, and a game from the drop-in files, under Wine and beside the command for Linux.
import { chmodSync, cpSync, existsSync, mkdirSync, readFileSync, readdirSync } from 'node:fs';
import { statSync, symlinkSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { assert, built } from '../../e2e/support.mjs';
import { useTinyPackage } from '../../e2e/web.mjs';
import { LEVELS, WARNINGS, compareMatrices, copyGame } from '../drop-in/support.mjs';
import { PREFIX, checkInWine } from './wine.mjs';

const EXE = built('windows/ensemble.exe');
const GAME = 'Gård 港 🌊';

const run = (folder, args, status) => folder.exec('wine', [EXE, ...args], status);
const problemsOf = async (folder, args, status) =>
  JSON.parse((await run(folder, [...args, '--json'], status)).stdout).problems;
const backslashed = (path) => path.replaceAll('/', '\\');
const copyStarter = (folder, to) => cpSync(built('starter'), folder.path(to), { recursive: true });

/** Each file below a folder, with its bytes. */
function contents(path) {
  if (!statSync(path).isDirectory()) return readFileSync(path);
  return readdirSync(path).map((name) => [name, contents(join(path, name))]);
}

/** Makes a drive, or a share of Wine's, that stands for a folder here. */
function mount(folder, context, device, name) {
  const link = join(PREFIX, 'dosdevices', device);
  mkdirSync(join(link, '..'), { recursive: true });
  mkdirSync(folder.path(name), { recursive: true });
  symlinkSync(folder.path(name), link);
  context.after(() => unlinkSync(link));
}

checkInWine('it needs only DLLs that Windows has', async (folder) => {
  const { stdout } = await folder.exec('x86_64-w64-mingw32-objdump', ['-p', EXE]);
  assert.deepEqual(stdout.match(/(?<=DLL Name: ).*/g).sort(), ['KERNEL32.dll', 'msvcrt.dll']);
});

checkInWine('it makes, checks and merges a level at a path that is not ASCII', async (folder) => {
  const made = await run(folder, ['new', `work\\${GAME}`]);
  assert.ok(made.stdout.includes(`  cd "work\\${GAME}"\n`), made.stdout);
  assert.doesNotMatch(made.stdout, /ensemble (edit|render)/);
  assert.doesNotMatch((await run(folder, ['new', 'a$b'])).stdout, / cd /);
  await folder.run(['new', 'linux']);
  assert.deepEqual(contents(folder.path(`work/${GAME}`)), contents(folder.path('linux')));
  assert.match((await run(folder, ['new', `work/${GAME}`], 2)).stderr, /already there/);

  const path = (name) => `work/${GAME}/${name}.json`;
  const level = backslashed(path('level'));
  assert.equal((await run(folder, ['check', '--strict', level])).stdout, `${level}: no problems\n`);

  // As git for Windows checks it out.
  const base = folder.text(path('level')).replaceAll('\n', '\r\n');
  const ours = (text) => text.replace('"harbour"', '"hamn å"');
  const theirs = (text) => text.replace('"timeOfDay": 15.9', '"timeOfDay": 6');
  assert.equal(new Set([base, ours(base), theirs(base)]).size, 3);
  folder.write(path('bäs'), base);
  folder.write(path('level'), ours(base));
  folder.write(path('deras'), theirs(base));
  const merge = ['merge', ...['bäs', 'level', 'deras'].map(path).map(backslashed)];
  await run(folder, merge);
  assert.equal(folder.text(path('level')), theirs(ours(base)));
  await run(folder, ['check', '--strict', level]);

  folder.write(path('deras'), base.replace('"harbour"', '"port"'));
  await run(folder, merge, 1);
  assert.match(folder.text(path('level')), /^<{7}[^]*hamn å[^]*^={7}[^]*"port"[^]*^>{7}/m);
  assert.deepEqual(
    readdirSync(folder.path(`work/${GAME}`)).filter((name) => name.endsWith('.tmp')),
    [],
  );
});

checkInWine('it prints and writes the same bytes as on Linux', async (folder) => {
  copyStarter(folder, GAME);
  useTinyPackage(folder);
  const printsTheSame = async (...args) => {
    const [windows, linux] = [await run(folder, args), await folder.run(args)];
    assert.ok(linux.stdout.length > 0);
    assert.deepEqual(windows, linux, args.join(' '));
  };
  const writesTheSame = async (name, ...args) => {
    await run(folder, [...args, `windows ${name}`].map(backslashed));
    await folder.run([...args, `linux ${name}`]);
    const [windows, linux] = ['windows', 'linux'].map((side) => folder.path(`${side} ${name}`));
    assert.deepEqual(contents(windows), contents(linux), args.join(' '));
  };
  const [harbour, crypt] = LEVELS.map((level) => `${GAME}/${level}`);
  for (const level of LEVELS) await printsTheSame('inspect', '--json', `${GAME}/${level}`);
  await printsTheSame('kit', '--json', `${GAME}/kits/starter`);
  await printsTheSame('schema');
  await printsTheSame('run', '--json', `${GAME}/ocean-rig/ocean-rig.json`);
  await writesTheSame('flat.json', 'flatten', crypt, '-o');
  await writesTheSame('level.glb', 'export', harbour, '-o');
  await writesTheSame('site', 'web', crypt, '-o');
  await writesTheSame('site', 'web', '--editor', harbour, '-o');
  await writesTheSame('world.json', 'pack', crypt, '-o');

  const inputs = ['--inputs', `${GAME}/crypt/walkthrough.json`];
  const simulate = ['world', 'simulate', 'linux world.json', '--ticks', '1900', ...inputs];
  await printsTheSame(...simulate);
  await writesTheSame('save.json', ...simulate, '--checkpoint');
  await run(folder, [...simulate, '--checkpoint', 'windows save.json'], 2);
});

checkInWine('numbers are read and written as on Linux', async (folder) => {
  const hard = [5e-324, 2.2250738585072014e-308, 1.7976931348623157e308, 0.1 + 0.2, 1e23, 2 ** 63];
  const values = Object.fromEntries(hard.entries());
  const text = JSON.stringify({ name: 'numbers', values, pieces: [] });
  // Just above halfway between two doubles, which only the last digit shows.
  const tie = '9007199254740993.000000000000000001';
  folder.write('level.json', text.replace('{"0"', `{"tie":${tie},"0"`));
  const { stdout } = await run(folder, ['inspect', '--json', 'level.json']);
  assert.deepEqual(JSON.parse(stdout).values, { ...values, tie: 9007199254740994 });
});

checkInWine('it takes drives, shares, long paths and wildcards', async (folder, context) => {
  mount(folder, context, 'g:', 'drive');
  mount(folder, context, 'unc/nas/art', 'share');
  const deep = `${'a long name, '.repeat(5)}é/`.repeat(6);
  for (const project of ['G:\\', '\\\\nas\\art\\game', `G:\\${deep}`]) {
    await run(folder, ['new', project]);
    await run(folder, ['check', '--strict', `${project}\\level.json`, '--root', project]);
  }
  assert.ok(existsSync(folder.path(`drive/${deep}level.json`)));
  assert.ok(existsSync(folder.path('share/game/level.json')));
  const spellings = ['\\\\?\\G:\\level.json', 'g:/level.json', 'G:level.json'];
  await run(folder, ['check', '--strict', ...spellings]);

  // No relative path leads from one drive to another.
  await run(folder, ['flatten', 'G:\\level.json', '-o', 'flat.json']);
  assert.equal(JSON.parse(folder.text('flat.json')).libraries[0].url, 'G:/kits/starter');
  cpSync(folder.path('flat.json'), folder.path('drive/flat.json'));
  const { stdout } = await run(folder, ['check', '--strict', 'G:\\f*.json', 'G:\\l?vel.json']);
  assert.deepEqual(stdout.match(/^.*json/gm).sort(), ['G:\\flat.json', 'G:\\level.json']);

  useTinyPackage(folder);
  await run(folder, ['web', 'G:\\level.json', '-o', 'site']);
  assert.equal(JSON.parse(folder.text('site/site.json')).level, '/level.json');
  const refusal = await run(folder, ['web', 'flat.json', '-o', 'other'], 2);
  assert.match(refusal.stderr, /a site cannot hold a path with a drive or a share/);
});

checkInWine('--root holds, however a path is written', async (folder, context) => {
  mount(folder, context, 'g:', 'drive');
  mount(folder, context, 'unc/nas/art', 'share');
  for (const place of ['drive/game', 'drive/game2', 'share']) {
    cpSync(built('starter/kits/starter/crate.glb'), folder.path(`${place}/kit/crate.glb`));
  }
  const check = async (url, status, ...flags) => {
    folder.write('drive/game/level.json', {
      name: 'yard',
      libraries: [{ name: 'kit', url }],
      pieces: [{ id: 'a', mesh: 'crate' }],
    });
    return problemsOf(folder, ['check', '--strict', 'G:\\game\\level.json', ...flags], status);
  };
  for (const url of ['kit', '.\\KIT\\', 'g:\\game\\kit', '..\\game\\kit']) {
    await check(url, 0, '--root', 'g:\\game\\');
  }
  for (const url of ['..\\game2\\kit', 'G:/game2/kit', '\\\\?\\G:\\game2\\kit', '//nas/art/kit']) {
    await check(url, 0);
    const [problem] = await check(url, 1, '--root', 'G:\\game');
    assert.match(problem.message, /outside the root/, url);
  }
  // Had the share been asked, these would be missing.
  for (const url of ['//nas/art/none', '//?/UNC/nas/art/none', '//?/G:/../UNC/nas/art/none']) {
    const [problem] = await check(url, 1, '--root', 'G:\\game');
    assert.match(problem.message, /outside the root/, url);
  }
  mount(folder, context, 'unc/other/art', 'other');
  const libraries = [{ name: 'kit', url: '//?/UNC/other/art/none' }];
  folder.write('share/level.json', { name: 'a', libraries, pieces: [{ id: 'a', mesh: 'crate' }] });
  const root = '\\\\?\\UNC\\nas\\art';
  const [problem] = await problemsOf(folder, ['check', `${root}\\level.json`, '--root', root], 1);
  assert.match(problem.message, /outside the root/);
});

checkInWine('a file that cannot be read or replaced is a problem', async (folder) => {
  const reasonFor = async (path) => (await problemsOf(folder, ['check', path], 2))[0].message;
  assert.match(await reasonFor('nothing.json'), /no such file/);
  assert.match(await reasonFor('.'), /it is a folder/);
  assert.match(await reasonFor('NUL'), /not a regular file/);

  folder.write('sun.json', { name: 'a', pieces: [{ id: 'sun', features: { sun: {} } }] });
  const { stderr } = await run(folder, ['flatten', 'sun.json', '-o', 'a|b.json'], 2);
  assert.match(stderr, /the system reported a fault.*cannot-write/);

  const untidy = '{"name":"yard",\n\n\n"pieces":[]}';
  folder.write('locked/level.json', untidy);
  chmodSync(folder.path('locked/level.json'), 0o444);
  assert.match((await run(folder, ['fmt', 'locked\\level.json'], 2)).stderr, /denied/);
  assert.deepEqual(contents(folder.path('locked')), [['level.json', Buffer.from(untidy)]]);
  const flatten = ['flatten', 'locked\\level.json', '-o', 'no\\flat.json'];
  assert.match((await run(folder, flatten, 2)).stderr, /its folder does not exist/);
});

checkInWine('what needs graphics, a network or a regex engine says so', async (folder) => {
  copyStarter(folder, '.');
  for (const [code, ...args] of [
    ['no-graphics', 'edit', 'level.json'],
    ['no-graphics', 'play', 'level.json'],
    ['no-graphics', 'render', 'level.json', '-o', 'level.png'],
    ['no-graphics', 'kit', 'kits/starter', '--sheet', 'kit.png'],
    ['no-network', 'fetch', 'level.json'],
    ['no-network', 'relay', 'level.json', '--store', 'rooms'],
  ]) {
    assert.match((await run(folder, args, 1)).stderr, new RegExp(`\\[${code}\\]`));
  }
  const { stderr } = await run(folder, ['check', 'botanic-garden/garden.json'], 1);
  assert.match(stderr, /needs a regex engine/);
});

checkInWine('a console shows text that is not ASCII', async (folder) => {
  folder.write('港 å.json', '{');
  folder.env.EXE = EXE;
  const command = 'stty cols 200 rows 50; wine "$EXE" check "港 å.json"';
  const { stdout } = await folder.exec('script', ['-qec', command, '/dev/null'], 1);
  assert.match(stdout, /港.*å\.json:1:/s);
});

checkInWine('MinGW: a game gets the matrices of the command', async (folder) => {
  copyGame(folder);
  const flags = ['-std=c11', ...WARNINGS, 'game.c', 'ensemble.c', '-o', 'game.exe'];
  await folder.exec('x86_64-w64-mingw32-gcc', flags);
  await compareMatrices(folder, (level) => folder.exec('wine', ['game.exe', backslashed(level)]));
});
