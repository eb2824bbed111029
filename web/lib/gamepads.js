/** Gamepads as keys and sticks, as on the desktop, polled while the screen has the focus. */
import { Kind } from './events.js';

/** Of ens_key. */
export const Pad = Object.freeze({
  left: 192,
  right: 193,
  up: 194,
  down: 195,
  accept: 196,
  back: 197,
  menu: 198,
  previous: 199,
  next: 200,
  use: 201,
  view: 202,
});

/** By the buttons of the standard mapping. */
const KEYS = [
  Pad.accept,
  Pad.back,
  Pad.use,
  Pad.view,
  Pad.previous,
  Pad.next,
  0,
  0,
  0,
  Pad.menu,
  0,
  0,
  Pad.up,
  Pad.down,
  Pad.left,
  Pad.right,
];
const REPEAT_DELAY_MS = 400;
const REPEAT_INTERVAL_MS = 80;
/** The left stick presses a key when it leans this far, and holds it while it leans the second. */
const PRESSING = 0.6;
const HOLDING = 0.35;
/** A worn stick rests up to this far from the middle. */
const SLACK = 0.2;

function connectedPads() {
  try {
    return navigator.getGamepads().flatMap((pad) => (pad?.mapping === 'standard' ? [pad] : []));
  } catch {
    return []; // the page may not ask
  }
}

/**
 * @param {import('./screen.js').Screen} screen
 * @param {AbortSignal} signal
 */
export function followGamepads(screen, signal) {
  /** @type {Set<number>} */
  let held = new Set();
  const sticks = [
    [0, 0],
    [0, 0],
  ];
  let [stickKey, repeatingKey, repeatAt, request] = [0, 0, 0, 0];

  /**
   * @param {number} which
   * @param {Gamepad[]} pads
   */
  function followStick(which, pads) {
    const leans = pads.map(({ axes }) => [axes[2 * which] ?? 0, axes[2 * which + 1] ?? 0]);
    const [x, y] = leans.find((lean) => Math.hypot(...lean) > SLACK) ?? [0, 0];
    const length = Math.hypot(x, y);
    const gain = length && (Math.min(length, 1) - SLACK) / (1 - SLACK) / length;
    if (x !== sticks[which][0] || y !== sticks[which][1]) {
      screen.send({ kind: Kind.stick, dx: x * gain, dy: y * gain, button: which });
    }
    sticks[which] = [x, y];
  }

  function keyOfStick() {
    const [x, y] = sticks[0];
    const leans = [-x, x, -y, y];
    if (stickKey && leans[stickKey - Pad.left] > HOLDING) return stickKey;
    const most = Math.max(...leans);
    return most > PRESSING ? Pad.left + leans.indexOf(most) : 0;
  }

  function poll() {
    const pads =
      screen.root.activeElement === screen.keys && !signal.aborted ? connectedPads() : [];
    const now = performance.now();
    followStick(0, pads);
    followStick(1, pads);
    stickKey = keyOfStick();
    const pressed = KEYS.filter((key, index) =>
      pads.some(({ buttons }) => buttons[index]?.pressed),
    );
    const down = new Set([...pressed, stickKey].filter(Boolean));
    for (const key of held) if (!down.has(key)) screen.send({ kind: Kind.keyUp, key });
    for (const key of down) {
      if (held.has(key)) continue;
      if (key <= Pad.down) [repeatingKey, repeatAt] = [key, now + REPEAT_DELAY_MS];
      screen.send({ kind: Kind.keyDown, key });
    }
    held = down;
    if (held.has(repeatingKey) && now >= repeatAt) {
      repeatAt = now + REPEAT_INTERVAL_MS;
      screen.send({ kind: Kind.keyDown, key: repeatingKey, isRepeat: true });
    }
    request = pads.length > 0 ? requestAnimationFrame(poll) : 0;
  }

  const start = () => (request ||= requestAnimationFrame(poll));
  addEventListener('gamepadconnected', start, { signal });
  screen.keys.addEventListener('focus', start, { signal });
}
