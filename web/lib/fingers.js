/**
 * The viewer's touches, in place of the one finger that the screen would take for a mouse.
 * In an orbit one finger turns, and two slide and zoom. In a walk
 * each half of the picture is a stick.
 */
import { Kind } from './events.js';
import { Pad } from './gamepads.js';

/** As in web/wasm/orbit.c. */
const ZOOM_A_NOTCH = 0.15;
const MIDDLE_BUTTON = 2;
/** In points: a full lean, and the most that a tap moves. */
const STICK_REACH = 60;
const TAP_REACH = 8;

/**
 * @typedef {{x: number, y: number, fromX: number, fromY: number, stick: number,
 *   isTap: boolean}} Finger
 */

/**
 * @param {import('./screen.js').Screen} screen
 * @param {() => boolean} isWalking
 * @param {AbortSignal} signal
 */
export function followFingers(screen, isWalking, signal) {
  /** @type {Map<number, Finger>} */
  const fingers = new Map();

  function grip() {
    const [a, b = a] = fingers.values();
    return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, spread: Math.hypot(a.x - b.x, a.y - b.y) };
  }

  /** @param {ReturnType<typeof grip>} before */
  function orbit(before) {
    const { x, y, spread } = grip();
    const button = fingers.size > 1 ? MIDDLE_BUTTON : 0;
    screen.send({ kind: Kind.press, button });
    screen.send({
      kind: Kind.move,
      dx: (x - before.x) * devicePixelRatio,
      dy: (y - before.y) * devicePixelRatio,
    });
    screen.send({ kind: Kind.release, button });
    if (!spread || !before.spread) return;
    const notches = (spread - before.spread) / Math.min(spread, before.spread) / ZOOM_A_NOTCH;
    screen.send({ kind: Kind.wheel, dy: notches });
  }

  /** @param {PointerEvent} event */
  function move({ pointerId, clientX: x, clientY: y }) {
    const finger = fingers.get(pointerId);
    if (!finger) return;
    const before = grip();
    const [dx, dy] = [x - finger.fromX, y - finger.fromY];
    Object.assign(finger, { x, y, isTap: finger.isTap && Math.hypot(dx, dy) < TAP_REACH });
    const reach = Math.max(STICK_REACH, Math.hypot(dx, dy));
    if (isWalking())
      screen.send({ kind: Kind.stick, dx: dx / reach, dy: dy / reach, button: finger.stick });
    else orbit(before);
  }

  /** @param {PointerEvent} event */
  function land({ pointerId, clientX: x, clientY: y }) {
    const { left, width } = screen.canvas.getBoundingClientRect();
    fingers.set(pointerId, {
      x,
      y,
      fromX: x,
      fromY: y,
      stick: Number(x > left + width / 2),
      isTap: true,
    });
  }

  /** @param {PointerEvent} event */
  function lift({ pointerId, type }) {
    const finger = fingers.get(pointerId);
    fingers.delete(pointerId);
    if (!finger || !isWalking()) return;
    screen.send({ kind: Kind.stick, button: finger.stick });
    if (!finger.isTap || type !== 'pointerup') return;
    for (const kind of [Kind.keyDown, Kind.keyUp])
      screen.send({ kind, key: finger.stick ? Pad.use : Pad.accept });
  }

  const takers = { pointerdown: land, pointermove: move, pointerup: lift, pointercancel: lift };
  for (const [type, take] of Object.entries(takers)) {
    screen.root.addEventListener(
      type,
      (given) => {
        const event = /** @type {PointerEvent} */ (given);
        if (event.pointerType !== 'touch' || event.target !== screen.canvas) return;
        event.stopPropagation();
        take(event);
      },
      { signal, capture: true },
    );
  }
}
