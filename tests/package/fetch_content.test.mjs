// A game that gets Ensemble's sources with FetchContent.
import { pathToFileURL } from 'node:url';
import { assert, check, source } from '../e2e/support.mjs';
import { bareMachine, copyGames, linkedBy, outputOf } from './support.mjs';

/** A repository of the sources as they are now, committed or not. */
async function publish(folder) {
  const git = (...args) => folder.exec('git', ['--git-dir=ensemble.git', ...args]);
  const tree = `--work-tree=${source()}`;
  await git('init', '--bare', '--initial-branch=main');
  await git(tree, 'add', '--all', '--', '.', ':!docs');
  await git(
    tree,
    '-c',
    'user.name=test',
    '-c',
    'user.email=test',
    'commit',
    '--no-gpg-sign',
    '-m',
    '.',
  );
  return pathToFileURL(folder.path('ensemble.git'));
}

check('FetchContent gives the core with no graphics package and no C++', async (folder) => {
  copyGames(folder);
  const configure = ['-GNinja', '-Sfetched', '-Bout', `-DURL=${await publish(folder)}`];
  await folder.exec('cmake', [...configure, ...bareMachine(folder)]);
  const steps = await outputOf(folder, 'ninja', '-Cout');
  assert.equal(await outputOf(folder, 'out/game', 'level.json'), '2 crate\n');

  assert.deepEqual([...new Set(steps.match(/\w+(?=\.dir\/)/g))].sort(), ['ensemble_core', 'game']);
  assert.match((await linkedBy(folder, 'out/game')).join(' '), /^libc\.so\.6( libm\.so\.6)?$/);
  const headers = (await outputOf(folder, 'ninja', '-Cout', '-tdeps')).match(
    /\/usr\/include\/\S+/g,
  );
  const owners = await outputOf(folder, 'dpkg-query', '--search', ...new Set(headers));
  for (const owner of new Set(owners.match(/^[^:]+/gm)))
    assert.match(owner, /^(libc6|linux-libc)-dev$/);

  // Where Draco is found, it alone would ask for C++.
  const { stdout } = await folder.exec('cmake', [...configure, '-UCMAKE_FIND_ROOT_PATH*']);
  assert.match(stdout, /a C\+\+ compiler is missing, so this build has no Draco/);

  await folder.exec('cmake', ['--install', 'out', '--prefix', 'prefix']);
  await folder.exec('test', ['-e', 'prefix'], 1);
});
