// Building and running a game from the two drop-in files, outside the checkout.
import { cpSync } from 'node:fs';
import { assert, built, source } from '../../e2e/support.mjs';

export const WARNINGS = ['-Wall', '-Wextra', '-Wpedantic', '-Wconversion', '-Wshadow', '-Werror'];

/** Between them they have nesting, terrain, tiles, scatter and every preset. */
export const LEVELS = [
  'level.json',
  'crypt/crypt.json',
  'dungeon/dungeon.json',
  'fortress/fortress.json',
  'village/village.json',
];

export function copyGame(folder) {
  cpSync(built('drop-in'), folder.root, { recursive: true });
  cpSync(source('tests/package/drop-in/game.c'), folder.path('game.c'));
  cpSync(built('starter'), folder.path('starter'), { recursive: true });
}

/** `play(path)` runs the game. Its matrices must have the very bits that the command gives. */
export async function compareMatrices(folder, play) {
  for (const level of LEVELS) {
    const { stdout, stderr } = await play(`starter/${level}`);
    const { pieces } = await folder.json(['inspect', '--json', `starter/${level}`]);
    assert.equal(stderr, '');
    assert.ok(pieces.length > 20, level);
    const rows = stdout.trimEnd().split(/\r?\n/);
    assert.deepEqual(
      // Adding 0 turns -0 into 0, as JSON does.
      rows.map((row) => row.split('\t').map((cell, column) => (column ? Number(cell) + 0 : cell))),
      pieces.map(({ id, matrix }) => [id, ...matrix]),
    );
  }
}
