// `ensemble play` and the editor's Walk, through a real window.
import { assertNear, crate, levelText, openEditor, writeKit, NO_BOTTOM } from './editor.mjs';
import { assert, built, check, PROGRAM } from './support.mjs';
import { openWindow } from './window.mjs';

const crypt = (name) => built('starter/crypt', name);
const FLOOR = crate('floor', [0, -1, 0], { scale: [40, 1, 40] });
const SPAWN = { points: [{ id: 'start', kind: 'spawn', at: [0, 0, 0] }] };

/** Software rendering pays by the pixel. */
function openPlay(folder, context, args) {
  const env = { MESA_SHADER_CACHE_DIR: built('tests/e2e/shaders'), LP_NUM_THREADS: '0' };
  const options = { width: 320, height: 200, isAnimated: true, env };
  return openWindow(folder, context, PROGRAM, ['play', ...args], options);
}

const walkOf = (window) => window.state().app.walk;

/** Resolves to the walk, once it meets the condition. */
const until = (window, what, condition) =>
  window.until(what, () => {
    const walk = walkOf(window);
    return walk && condition(walk) && walk;
  });

const notice = (window, pattern) =>
  until(window, String(pattern), ({ lastNotice }) => pattern.test(lastNotice));

async function hold(window, key, what, condition) {
  await window.xdotool('keydown', key);
  await until(window, what, condition);
  await window.xdotool('keyup', key);
  const { tick } = walkOf(window);
  return until(window, 'a rest', (walk) => walk.tick > tick + 10);
}

async function quit(window) {
  await window.key('ctrl+q');
  await window.until('its end', () => window.end !== undefined);
  assert.equal(window.end, 0, window.stderr);
}

check('the crypt is played from start to finish, as it is with no display', async (folder, t) => {
  const inputs = ['--inputs', crypt('walkthrough.json')];
  const window = await openPlay(folder, t, [crypt('crypt.json'), ...inputs, '--speed', '12']);
  const walk = await until(window, 'the end of the replay', ({ replayed }) => replayed);
  assert.deepEqual(walk.items, ['chalice', 'crypt-key']);
  assert.deepEqual(
    window.all('Item').map(({ value }) => value),
    walk.items,
  );
  await quit(window);

  await folder.run(['pack', crypt('crypt.json'), crypt('grove.json'), '-o', 'world.json']);
  const ticks = ['--ticks', String(walk.replayed.tick)];
  const unseen = await folder.json(['world', 'simulate', 'world.json', ...ticks, ...inputs]);
  assert.equal(walk.replayed.digest, unseen.digest);
  assert.equal(walk.place, unseen.player.place);
});

check('keys, mouse, quick saves, reloads and a recording', async (folder, context) => {
  writeKit(folder);
  const gate = crate('gate', [0, 0, -3], { scale: [6, 3, 0.2], features: { door: {} } });
  folder.write('level.json', levelText([FLOOR, gate], SPAWN));
  await folder.run(['pack', 'level.json', '-o', 'world.json']);
  const window = await openPlay(folder, context, ['level.json', '--record', 'run.json']);
  assert.equal(await window.title(), 'yard - Ensemble');

  const atGate = await hold(window, 'w', 'the gate', ({ position }) => position[2] < -2.55);
  assertNear(atGate.position, [0, 0, -2.6], 0.05);
  assert.equal(await window.value('Prompt'), 'Open');
  // The gate fills the picture. It is neither the grey behind it, nor black for want of lights.
  const [red] = window.screenshot().at(260, 60);
  assert(red > 30 && red !== 149, `${red}`);
  await window.key('F5');
  await notice(window, /^Saved/);

  await window.click({ x: 160, y: 100 });
  assert.equal(window.state().cursor, 'locked');
  await window.xdotool('mousemove_relative', '--', 50, -20);
  const turned = await until(window, 'a turn', ({ yaw }) => yaw !== 0);
  assert(turned.yaw < -0.1 && turned.pitch > 0.04, JSON.stringify(turned));
  await window.key('Escape', 'v', 'e');
  assert.equal(window.state().cursor, 'arrow');
  await until(window, 'an open gate', (walk) => walk.thirdPerson && walk.prompt !== 'Open');
  await hold(window, 's', 'a step back', ({ position }) => position[2] > -2);
  await window.key('F9');
  await notice(window, /^Loaded/);
  const loaded = await until(window, 'the gate again', ({ prompt }) => prompt === 'Open');
  assertNear(loaded.position, atGate.position, 1e-9);

  folder.write('level.json', '{"name": }');
  assert.match(await window.value('Problem'), /^Not reloaded\. level\.json:1/);
  folder.write('level.json', levelText([FLOOR], SPAWN));
  const isNew = ({ fingerprint }) => fingerprint !== loaded.fingerprint;
  const reloaded = await until(window, 'a reload', isNew);
  assertNear(reloaded.position, atGate.position, 0.02);
  assert(!window.has('Problem'));
  await window.key('F9');
  await notice(window, /other content/);
  await hold(window, 'Up', 'the far side', ({ position }) => position[2] < -3.5);
  await quit(window);

  const ticks = ['--ticks', String(atGate.tick), '--inputs', 'run.json'];
  const replayed = await folder.json(['world', 'simulate', 'world.json', ...ticks]);
  assert.deepEqual(replayed.player.position, atGate.position);
});

check("the editor's Walk starts at the pointer, and Esc comes back", async (folder, context) => {
  writeKit(folder);
  const text = levelText([{ ...FLOOR, scale: [12, 1, 12] }, crate('box', [0, 0, 0])]);
  folder.write('level.json', text);
  const panels = { ...NO_BOTTOM, Palette: { hidden: true } };
  const editor = await openEditor(folder, context, ['edit', 'level.json'], { panels, height: 360 });
  await editor.select('box');
  await editor.hover(editor.pixel([3, 0, 2]));
  const [camera, before] = [editor.camera(), editor.screenshot()];
  const spot = editor.pixel([-3, 0, 3]);

  editor.isAnimated = true;
  await editor.key('shift+f');
  const start = await until(editor, 'a landing', ({ grounded }) => grounded);
  assertNear(start.position, [3, 0, 2], 0.3);
  assert.equal(editor.state().cursor, 'locked');
  await editor.key('Delete', 'ctrl+s');
  await hold(editor, 'd', 'a step', ({ position }) => position[0] !== start.position[0]);

  editor.isAnimated = false;
  await editor.key('Escape');
  assert.equal(walkOf(editor), undefined);
  assert.deepEqual([editor.camera(), editor.selection()], [camera, ['box']]);
  assert.deepEqual(editor.screenshot().at(spot.x, spot.y), before.at(spot.x, spot.y));
  assert((await editor.find('Toolbar/Undo')).disabled);
  assert.equal(folder.text('level.json'), text);
  await editor.quit();
});

check('what cannot be played is said plainly', async (folder) => {
  writeKit(folder);
  folder.write('level.json', levelText([FLOOR]));
  await folder.run(['pack', 'level.json', '-o', 'world.json']);
  folder.write('odd.json', [{ tick: 0, mvoe: [1, 0] }]);
  const refusals = [
    [['level.json'], 1, /no display for a window.*\[no-display\]/],
    [['absent.json'], 2, /absent\.json.*\[cannot-read\]/],
    [['world.json', '--place', 'yrad'], 1, /did you mean "yard"/],
    [['world.json', '--at', '1,2,3'], 2, /--at is for an ensemble/],
    [['level.json', '--inputs', 'odd.json'], 1, /odd\.json:\d+.*"move"/],
    [['level.json', '--speed', '2'], 2, /needs --inputs/],
    [['level.json', '--record', 'kit/crate.glb'], 2, /may not replace it/],
    [['level.json', '--record', 'absent/run.json'], 2, /no such folder/],
  ];
  for (const [args, status, pattern] of refusals) {
    assert.match((await folder.run(['play', ...args], status)).stderr, pattern);
  }
});
