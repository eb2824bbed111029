// cmake --install, and what programs can do with its files after they have been moved.
import { readFileSync, renameSync } from 'node:fs';
import { commandsOf } from '../api/commands.mjs';
import { HEADERS, functionsOf } from '../api/headers.mjs';
import { PROGRAM, assert, built, check, source } from '../e2e/support.mjs';
import { bareMachine, copyGames, linkedBy, outputOf, tryCommand } from './support.mjs';

async function install(folder) {
  await folder.exec('cmake', ['--install', built(), '--prefix', folder.path('first')]);
  renameSync(folder.path('first'), folder.path('moved'));
  copyGames(folder);
  const [, libraries] = /^CMAKE_INSTALL_LIBDIR:PATH=(.*)$/m.exec(
    readFileSync(built('CMakeCache.txt'), 'utf8'),
  );
  return { prefix: folder.path('moved'), libraries: folder.path(`moved/${libraries}`) };
}

const configure = (folder, prefix, flags, status) =>
  folder.exec(
    'cmake',
    ['-GNinja', '-Sfound', '-Bout', `-DCMAKE_PREFIX_PATH=${prefix}`, ...flags],
    status,
  );

check('the command works from any prefix', async (folder, context) => {
  const { prefix } = await install(folder);
  await tryCommand(folder, context, `${prefix}/bin/ensemble`);
});

check('no installed text names the checkout or the prefix', async (folder) => {
  await install(folder);
  await folder.exec('grep', ['-rlIF', '-e', source(), '-e', folder.root, 'moved'], 1);
});

check('the shared libraries export the public functions, and nothing else', async (folder) => {
  const { libraries } = await install(folder);
  const parts = { 'ensemble-core': ['core.h', 'scenario.h'], ensemble: HEADERS };
  for (const [name, headers] of Object.entries(parts)) {
    const symbols = await outputOf(
      folder,
      'nm',
      '-DPg',
      '--defined-only',
      `${libraries}/lib${name}.so`,
    );
    assert.deepEqual(symbols.match(/^\S+/gm).sort(), functionsOf(headers));
  }
});

check('a program builds with pkg-config against each shared library', async (folder) => {
  const { libraries } = await install(folder);
  folder.env.PKG_CONFIG_LIBDIR = `${libraries}/pkgconfig`;
  folder.env.LD_LIBRARY_PATH = libraries;
  const games = [
    ['ensemble-core', '', '2 crate\n'],
    ['ensemble', '-DWITH_KIT', '2 crate, measured\n'],
  ];
  for (const [name, flag, expected] of games) {
    await folder.exec('sh', [
      '-c',
      `cc game.c -o game ${flag} $(pkg-config --cflags --libs ${name})`,
    ]);
    assert.match((await linkedBy(folder, 'game')).join(' '), new RegExp(`lib${name}\\.so\\.\\d`));
    assert.equal(await outputOf(folder, './game', 'level.json'), expected);
  }
  const version = await outputOf(folder, 'pkg-config', '--modversion', 'ensemble');
  assert.equal(`ensemble ${version}`, await outputOf(folder, PROGRAM, '--version'));
});

check('find_package gives the core with no graphics package and no C++', async (folder) => {
  const { prefix } = await install(folder);
  // The core links PCRE2, of which the .deb depends only on the file that programs load.
  const pcre2 = await outputOf(folder, 'cc', '-print-file-name=libpcre2-8.so.0');
  folder.write('machine/usr/lib/libpcre2-8.so.0', readFileSync(pcre2.trim()));
  await configure(folder, prefix, bareMachine(folder));
  assert.match(folder.text('out/CMakeCache.txt'), /ENSEMBLE_WEBP_LIBRARY-NOTFOUND/);
  await folder.exec('ninja', ['-Cout', 'with_core', 'with_core_shared']);
  const commands = await outputOf(folder, 'ninja', '-Cout', '-tcommands', 'with_core');
  assert.deepEqual([...new Set(commands.match(/ -l\S+|lib[\w-]+\.(a|so\S*)/g))].sort(), [
    ' -lm',
    'libensemble_core.a',
    'libpcre2-8.so.0',
  ]);
  for (const game of ['out/with_core', 'out/with_core_shared']) {
    assert.equal(await outputOf(folder, game, 'level.json'), '2 crate\n');
  }
});

check('find_package gives every promised target, and refuses others', async (folder) => {
  const { prefix } = await install(folder);
  folder.env.CXX = folder.path('no-such-compiler');
  const promised = readFileSync(source('tests/api/promised.txt'), 'utf8');
  const targets = promised.match(/(?<=target ensemble::)\w+/g);
  await configure(folder, prefix, [`-DCOMPONENTS=${targets.join(';')}`]);
  await folder.exec('ninja', ['-Cout', 'with_kit', 'with_all_shared', 'editor_host']);
  for (const game of ['out/with_kit', 'out/with_all_shared']) {
    assert.equal(await outputOf(folder, game, 'level.json'), '2 crate, measured\n');
  }
  const { stderr } = await configure(folder, prefix, ['-DCOMPONENTS=dragons'], 1);
  assert.match(stderr, /built without ensemble::dragons/);
});

check('man shows every command with its flags', async (folder) => {
  const { prefix } = await install(folder);
  folder.env.MANWIDTH = '200';
  const { stdout, stderr } = await folder.exec('man', [
    '--warnings',
    `-M${prefix}/share/man`,
    'ensemble',
  ]);
  assert.equal(stderr, '');
  const sections = stdout.split(/^ {3}ensemble /m);
  for (const { name, flags } of commandsOf(PROGRAM)) {
    const section = sections.find((text) => new RegExp(`^${name}\\s`).test(text));
    for (const flag of flags) assert.match(section, new RegExp(`^ +${flag.name}\\s`, 'm'));
  }
});

check('the desktop entry is valid, and its icon is there', async (folder) => {
  await install(folder);
  const entry = 'moved/share/applications/ensemble.desktop';
  assert.equal(await outputOf(folder, 'desktop-file-validate', entry), '');
  const [, icon] = /^Icon=(.*)$/m.exec(folder.text(entry));
  assert.match(folder.text(`moved/share/icons/hicolor/scalable/apps/${icon}.svg`), /^<svg/);
});

// What is typed before Tab, and the words that the command then gets.
const TYPED = [
  ['rend', 'render'],
  ['world ray', 'world raycast'],
  ['world raycast --fr', 'world raycast --from'],
  ['render lev', 'render level.json'],
  ['render level.json --ort', 'render level.json --ortho'],
  ['render --view t', 'render --view top'],
  ['render --view=f', 'render --view=front'],
  ['render --size lev', 'render --size lev'],
  ['check --project lev', 'check --project level.json'],
  ['check --root ga', 'check --root gardens'],
  ['check --ort', 'check --ort'],
];

const SHELLS = {
  bash: ['bash --norc -i', (share) => `. ${share}/bash-completion/completions/ensemble.bash`],
  zsh: [
    'zsh -f -i',
    (share) => `fpath+=${share}/zsh/site-functions; autoload compinit; compinit -uD`,
  ],
};

for (const [name, [shell, load]] of Object.entries(SHELLS)) {
  check(`Tab completes in ${name}`, async (folder) => {
    const { prefix } = await install(folder);
    folder.write('gardens/pond.json', {});
    const keys = [
      `unset HISTFILE; ${load(`${prefix}/share`)}`,
      'ensemble() { echo "$*" >> words; }',
      ...TYPED.map(([typed]) => `ensemble ${typed}\t`),
      'exit\n',
    ];
    folder.write('keys', keys.join('\n'));
    folder.env.TERM = 'xterm';
    await folder.exec('sh', ['-c', `script -qec '${shell}' /dev/null < keys`]);
    const got = folder.text('words').trim().split('\n');
    assert.deepEqual(
      got.map((line) => line.replace(/\/$/, '')),
      TYPED.map(([, words]) => words),
    );
  });
}

check('Tab completes in fish', async (folder) => {
  const { prefix } = await install(folder);
  folder.write('gardens/pond.json', {});
  const load = `source ${prefix}/share/fish/vendor_completions.d/ensemble.fish`;
  for (const [typed, words] of TYPED) {
    const offers = await outputOf(
      folder,
      'fish',
      '-Nc',
      `${load}; complete -C 'ensemble ${typed}'`,
    );
    // It also offers words that only hold the typed letters, after those that start with them.
    const [first] = /^[^\t\n/]*/.exec(offers);
    assert.equal(first, typed === words ? '' : words.split(' ').at(-1), typed);
  }
});
