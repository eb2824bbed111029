// The .deb that `./dev package` has made. With ENSEMBLE_INSTALL_DEB set, dpkg really installs it.
import { existsSync, readdirSync } from 'node:fs';
import { assert, built, check } from '../e2e/support.mjs';
import { copyGames, linkedBy, outputOf, tryCommand } from './support.mjs';

const DEB = built(
  'deb',
  readdirSync(built('deb')).find((name) => name.endsWith('.deb')),
);

async function field(folder, name) {
  const packages = await outputOf(folder, 'dpkg-deb', '--field', DEB, name);
  return packages.split(',').map((entry) => entry.trim().split(' ')[0]);
}

/** The installed packages that hold these shared libraries. */
async function ownersOf(folder, libraries) {
  const patterns = libraries.map((library) => `*-linux-*/${library}`);
  const owners = await outputOf(folder, 'dpkg-query', '--search', ...patterns);
  return [...new Set(owners.match(/^[^:]+/gm))].sort();
}

async function tryPackage(folder, context, root) {
  await tryCommand(folder, context, `${root}/usr/bin/ensemble`);
  for (const file of ['man/man1/ensemble.1.gz', 'zsh/vendor-completions/_ensemble']) {
    assert.ok(existsSync(`${root}/usr/share/${file}`), file);
  }
}

check('it depends on what it links, and recommends what it loads', async (folder) => {
  await folder.exec('dpkg-deb', ['--extract', DEB, 'root']);
  const programs = ['root/usr/bin/ensemble', 'root/usr/lib/libensemble.so'];
  const linked = new Set(
    (await Promise.all(programs.map((file) => linkedBy(folder, file)))).flat(),
  );
  const depends = await field(folder, 'Depends');
  assert.deepEqual(depends.sort(), await ownersOf(folder, [...linked]));

  // Where it tries several files of one library, the first is enough.
  const named = folder
    .bytes(programs[0])
    .toString('latin1')
    .match(/(?<=\0)lib[\w.-]+\.so\.\d+(?=\0)/g);
  const loaded = named.filter((name) => !linked.has(name) && !name.startsWith('libcurl-'));
  assert.ok(loaded.includes('libEGL.so.1'));
  const recommends = await field(folder, 'Recommends');
  for (const owner of await ownersOf(folder, loaded)) assert.ok(recommends.includes(owner), owner);

  const copyright = folder.text('root/usr/share/doc/ensemble/copyright');
  for (const words of ['Inter Project Authors', 'Austin Andrews', 'SIL OPEN FONT LICENSE']) {
    assert.ok(copyright.includes(words), words);
  }
  const listing = await outputOf(folder, 'dpkg-deb', '--contents', DEB);
  for (const line of listing.trim().split('\n')) {
    assert.match(line, /^([d-]rwxr-xr-x|-rw-r--r--|lrwxrwxrwx) root\/root .* \.\/usr\//);
  }
});

if (!process.env.ENSEMBLE_INSTALL_DEB) {
  check('unpacked, it renders a new project', async (folder, context) => {
    await folder.exec('dpkg-deb', ['--extract', DEB, 'root']);
    await tryPackage(folder, context, folder.path('root'));
  });
} else {
  check('installed, it renders a new project and serves a compiler', async (folder, context) => {
    assert.ok(!existsSync('/usr/bin/ensemble'), 'Ensemble is installed, and this would remove it');
    folder.env.PATH += ':/usr/sbin:/sbin';
    try {
      await folder.exec('dpkg', ['--install', DEB]);
      await tryPackage(folder, context, '');
      copyGames(folder);
      await folder.exec('sh', [
        '-c',
        'cc game.c -o count $(pkg-config --cflags --libs ensemble-core)',
      ]);
      assert.equal(await outputOf(folder, './count', 'level.json'), '2 crate\n');
    } finally {
      await folder.exec('dpkg', ['--purge', 'ensemble']);
    }
    assert.ok(!existsSync('/usr/share/doc/ensemble'));
  });
}
