// What the tests of an installed Ensemble share. All of them work outside the checkout.
import { cpSync, existsSync } from 'node:fs';
import { decode } from '../e2e/pictures.mjs';
import { assert, built, source } from '../e2e/support.mjs';

/** Copies the small projects here, with a level for their game. */
export function copyGames(folder) {
  for (const name of ['game.c', 'found', 'fetched']) {
    cpSync(source('tests/package', name), folder.path(name), { recursive: true });
  }
  cpSync(source('examples/editor_host.c'), folder.path('editor_host.c'));
  cpSync(built('starter/kits/starter/crate.glb'), folder.path('kit/crate.glb'));
  folder.write('level.json', {
    name: 'yard',
    libraries: [{ name: 'kit', url: 'kit' }],
    pieces: ['a', 'b'].map((id) => ({ id, mesh: 'crate' })),
  });
}

export const outputOf = async (folder, program, ...args) =>
  (await folder.exec(program, args)).stdout;

/** The shared libraries that a file links. */
export async function linkedBy(folder, file) {
  const dynamic = await outputOf(folder, 'readelf', '--dynamic', file);
  return [...dynamic.matchAll(/\(NEEDED\).*\[(.*)\]/g)].map(([, name]) => name).sort();
}

/** CMake's flags for a machine with no C++ compiler, and only libc and what is in machine/. */
export function bareMachine(folder) {
  folder.env.CXX = folder.path('no-such-compiler');
  const modes = ['LIBRARY', 'INCLUDE'].map((kind) => `-DCMAKE_FIND_ROOT_PATH_MODE_${kind}=ONLY`);
  return [`-DCMAKE_FIND_ROOT_PATH=${folder.path('machine')}`, ...modes];
}

/** Makes a project with an installed command, draws it, and makes a site of it. */
export async function tryCommand(folder, context, program) {
  delete folder.env.ENSEMBLE_WEB;
  folder.env.MESA_SHADER_CACHE_DIR = built('tests/e2e/shaders'); // compiled once for all the tests
  await folder.exec(program, ['new', 'game']);
  await folder.exec(program, ['render', 'game/level.json', '-o', 'game.png', '--size', '160x90']);
  const { width, at } = decode(folder.bytes('game.png'));
  const colours = new Set(Array.from({ length: width }, (_, x) => String(at(x, 45))));
  assert.ok(colours.size > 30, 'the picture is blank');

  if (!existsSync(built('web/package'))) {
    return context.diagnostic('skipped `ensemble web`: "./dev web" has not built its package');
  }
  await folder.exec(program, ['web', 'game/level.json', '-o', 'site']);
  assert.ok(existsSync(folder.path('site/ensemble/wasm/view.wasm')));
}
