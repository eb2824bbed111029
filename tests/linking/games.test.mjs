// What a game pays for: reads the symbols and strings of small games and an editor. All that must be absent
// from a game is also looked for in a program that must have it, so no search passes by a typo.
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { PROGRAM, assert, built, check } from '../e2e/support.mjs';

const output = (program, ...args) =>
  execFileSync(program, args, { encoding: 'utf8', maxBuffer: 1 << 28 });

/** Every word in a program's symbols and loaded data; its debug information is no part of a game. */
function wordsOf(program) {
  const text = output('nm', '--format=just-symbols', program) + output('strings', '-d', program);
  const words = text.toLowerCase();
  return new Set([...words.split(/[^a-z0-9_]+/), ...words.split(/[^a-z0-9]+/)]);
}

/** The functions of ours that a library defines, if only in the members that match. */
function functionsOf(library, member = /./) {
  return output('nm', '--print-file-name', '--defined-only', built(library))
    .split('\n')
    .map((line) => /:([^:]+):\w+ T (ens_\w+)$/.exec(line))
    .filter((match) => match && member.test(match[1]))
    .map((match) => match[2]);
}

const game = (name) => built('tests/linking', name);
const programs = {
  core_game: wordsOf(game('core_game')),
  scene_game: wordsOf(game('scene_game')),
  combat_game: wordsOf(game('combat_game')),
  play_game: wordsOf(game('play_game')),
  fighting_game: wordsOf(game('fighting_game')),
  editor_host: wordsOf(built('examples/editor_host')),
  ensemble: wordsOf(PROGRAM),
};

// Each part, and the only programs that hold it.
const inWorlds = ['scene_game', 'fighting_game'];
const editors = ['editor_host', 'ensemble'];
const walkers = ['play_game', ...editors];
const code = {
  'the model reader': [functionsOf('src/kit/libensemble_kit.a'), ...inWorlds, ...walkers],
  'the GLB writer': [functionsOf('src/kit/libensemble_kit.a', /^(export|glb)\./), ...walkers],
  'the world': [functionsOf('src/world/libensemble_world.a'), ...inWorlds, ...walkers],
  'the renderer': [functionsOf('src/render/libensemble_render.a'), ...walkers],
  'the widgets': [functionsOf('src/ui/libensemble_ui.a'), ...walkers],
  playing: [functionsOf('src/play/libensemble_play.a'), ...walkers],
  'the editor': [functionsOf('src/editor/libensemble_editor.a'), ...editors],
  'its model': [functionsOf('src/editor/model/libensemble_editor_model.a'), ...editors],
  'its tools': [functionsOf('src/editor/tools/libensemble_editor_tools.a'), ...editors],
  'the platform': [functionsOf('src/platform/libensemble_platform.a'), ...walkers],
  fighting: [functionsOf('src/presets/libensemble_preset_combat.a'), 'fighting_game', 'ensemble'],
  downloading: [functionsOf('src/platform/libensemble_download.a'), 'ensemble'],
  'the scenario runner': [functionsOf('libensemble_core.a', /^run[._]/), 'fighting_game', ...editors],
  'the formatter': [functionsOf('libensemble_core.a', /^layout\./), ...editors],
};
const vocabularies = {
  // An editor's backdrops are made of these, and a world document has them too.
  scene: ['skybox turbidity waveheight shadowdarkness', 'scene_game', ...walkers],
  interactive: ['degreespersecond anticlockwise', 'play_game', 'ensemble'],
  "a live world's doors": ['lockable opendegrees', ...walkers],
  // Not "radar", which is also the name of a glyph in the editor's icon font.
  combat: [
    'combat destroyable turret launcher launchpad boostradius protector blip armor damage muzzlespeed',
    'combat_game',
    'fighting_game',
    'ensemble',
  ],
};

for (const [part, [functions, ...holders]] of Object.entries(code)) {
  test(`${part} is only in ${holders.join(' and ')}`, () => {
    for (const [name, words] of Object.entries(programs)) {
      const found = functions.filter((symbol) => words.has(symbol));
      if (holders.includes(name)) assert.notDeepEqual(found, [], `${name} should hold it`);
      else assert.deepEqual(found, [], `${name} holds ${found}`);
    }
  });
}

for (const [preset, [list, ...holders]] of Object.entries(vocabularies)) {
  test(`the words of ${preset} are only in ${holders.join(' and ')}`, () => {
    const vocabulary = list.split(' ');
    for (const [name, words] of Object.entries(programs)) {
      const found = vocabulary.filter((word) => words.has(word));
      assert.deepEqual(found, holders.includes(name) ? vocabulary : [], `${name} holds ${found}`);
    }
  });
}

check('each game runs, and knows only its own features', async (folder) => {
  const pieces = [
    { id: 'sun', at: [1, 1, 1], features: { sun: {} } },
    { id: 'gun', features: { turret: {} } },
  ];
  folder.write('level.json', { name: 'fort', pieces });
  const sun = 'unknown-feature /pieces/0/features/sun\n';
  const turret = 'unknown-feature /pieces/1/features/turret\n';
  const unknown = { core_game: sun + turret, scene_game: turret, combat_game: sun, fighting_game: sun };
  for (const [name, problems] of Object.entries(unknown)) {
    assert.equal((await folder.exec(game(name), [])).stdout, `2 pieces, 0 batches\n${problems}`);
  }
});

check('a game that plays opens its level before it asks for a window', async (folder) => {
  folder.write('level.json', { name: 'fort', pieces: [{ id: 'gate', features: { door: {} } }] });
  assert.equal((await folder.exec(game('play_game'), [], 1)).stdout, 'in fort\nno-display\n');
});
