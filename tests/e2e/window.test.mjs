// The desktop window, seen from a small app that lists its events.
import { readdirSync, readFileSync, renameSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { assert, built, check } from './support.mjs';
import { openWindow } from './window.mjs';

const EVENT_LOG = built('tests/e2e/event_log');
const [SHIFT, CTRL, ENTER, MODIFIER] = [1, 2, 129, 141];

/** The events of these kinds that an action causes. */
async function during(window, kinds, action) {
  const before = window.state().app.log.length;
  await action();
  return window.state().app.log.slice(before).filter((event) => kinds.includes(event.kind));
}

async function keysOf(window, ...names) {
  const events = await during(window, ['down'], () => window.key(...names));
  return events.filter(({ key }) => key !== MODIFIER).map(({ key, modifiers }) => [key, modifiers]);
}

const code = (character) => character.charCodeAt(0);

check('it has a title, a size in points, and the pointer in pixels', async (folder, context) => {
  const window = await openWindow(folder, context, EVENT_LOG, [], { scale: 1.5 });
  assert.equal(await window.title(), 'Événements');
  const { width, height, scale, events } = window.state();
  assert.deepEqual([width, height, scale], [600, 450, 1.5]);

  const clicks = await during(window, ['press', 'release'], () =>
    window.click({ x: 30, y: 40 }, { button: 'middle', keys: 'shift' }),
  );
  assert.deepEqual(
    clicks.map(({ kind, at, button, modifiers }) => [kind, ...at, button, modifiers]),
    [['press', 30, 40, 2, SHIFT], ['release', 30, 40, 2, SHIFT]],
  );
  assert(window.state().events >= events + 4);
  const turns = await during(window, ['wheel'], () => window.wheel({ x: 50, y: 60 }, -2));
  assert.deepEqual(turns.map(({ at, by }) => [...at, ...by]), Array(2).fill([50, 60, 0, -1]));

  const drag = () => window.drag({ x: 100, y: 100 }, { x: -50, y: 500 });
  assert.deepEqual((await during(window, ['release'], drag))[0].at, [-50, 500]);
  await window.hover({ x: 10, y: 10 });
  assert.equal((await during(window, ['leave'], () => window.hover({ x: -90, y: 9 }))).length, 1);
});

check('keys mean the same on the keypad and in other layouts', async (folder, context) => {
  const window = await openWindow(folder, context, EVENT_LOG);
  const typed = async (action) =>
    (await during(window, ['text'], action)).map(({ text }) => text).join('');
  assert.deepEqual(await keysOf(window, 'ctrl+shift+z', 'KP_Enter', 'KP_Add', 'KP_Home', 'F2'), [
    [code('z'), CTRL | SHIFT], [ENTER, 0], [code('+'), 0], [code('7'), 0], [161, 0],
  ]);
  assert.equal(await typed(() => window.type('Ab 1,5')), 'Ab 1,5');
  assert.equal(await typed(() => window.key('ctrl+1', 'alt+f')), '');

  const [US_Z, DEAD_ACUTE] = ['52', '21']; // X's codes for those places
  await window.run('setxkbmap', ['de']);
  assert.deepEqual(await keysOf(window, `ctrl+${US_Z}`), [[code('y'), CTRL]]);
  assert.equal(await typed(() => window.type('ö@')), 'ö@');
  assert.equal(await typed(() => window.key(DEAD_ACUTE, 'e')), 'é');
  await window.run('setxkbmap', ['ru']);
  assert.deepEqual(await keysOf(window, `ctrl+${US_Z}`), [[code('z'), CTRL]]);
  assert.equal(await typed(() => window.key(US_Z)), 'я');
});

check('a locked pointer moves without end, and comes back', async (folder, context) => {
  const window = await openWindow(folder, context, EVENT_LOG);
  await window.press({ x: 120, y: 100 }, { button: 'secondary' });
  assert.equal(window.state().cursor, 'locked');
  const moves = await during(window, ['move'], async () => {
    await window.hover({ x: 130, y: 105 });
    for (let i = 0; i < 30; i++) await window.xdotool('mousemove_relative', '--', 30, -20);
  });
  const sum = (axis) => moves.reduce((total, { by }) => total + by[axis], 0);
  assert.deepEqual([sum(0), sum(1)], [910, -595]);
  assert(moves.every(({ at }) => at.join() === '120,100'));
  await window.release({ button: 'secondary' });
  assert.equal(window.state().cursor, 'hand');
  const [next] = await during(window, ['move'], () => window.xdotool('mousemove_relative', 1, 2));
  assert.deepEqual([next.at, next.by], [[121, 102], [1, 2]]);
});

/** How often the threads of a process have gone to sleep or been interrupted. */
function wakings(pid) {
  const statuses = readdirSync(`/proc/${pid}/task`).map((task) =>
    readFileSync(`/proc/${pid}/task/${task}/status`, 'utf8'),
  );
  const counts = [...statuses.join().matchAll(/ctxt_switches:\s+(\d+)/g)];
  return counts.reduce((total, [, count]) => total + Number(count), 0);
}

check('idle, no thread runs until a watched file changes', async (folder, context) => {
  folder.write('levels/a.json', '1');
  const window = await openWindow(folder, context, EVENT_LOG, ['levels/a.json']);
  await window.until('four seconds of sleep', async () => {
    const before = wakings(window.process.pid);
    await pause(4000);
    return wakings(window.process.pid) === before;
  });
  renameSync(folder.path(folder.write('levels/new', '2')), folder.path('levels/a.json'));
  await window.until('the change', () => window.state().app.log.at(-1).kind === 'files');
});

check('a signal closes it, and ends one that will not close', async (folder, context) => {
  const willing = await openWindow(folder, context, EVENT_LOG);
  assert.equal(await willing.kill('SIGTERM'), 0);
  assert.equal(willing.stdout, 'stopped\n');
  const stubborn = await openWindow(folder, context, EVENT_LOG);
  await stubborn.type('!');
  assert.equal(await stubborn.kill('SIGTERM'), 'SIGTERM');
  assert.equal(stubborn.stdout, '');
});

check('with no display it says so', async (folder) => {
  folder.env.ASAN_OPTIONS = `${folder.env.ASAN_OPTIONS ?? ''}:detect_leaks=0`;
  folder.env.SDL_VIDEODRIVER = 'x11';
  folder.env.DBUS_SESSION_BUS_ADDRESS = 'disabled:';
  assert.match((await folder.exec(EVENT_LOG, [], 1)).stderr, /\[no-display\]/);
});
