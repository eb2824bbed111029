/** A canvas's mouse, pen or finger, as events for an app. */
import { Kind, modifiersOf } from './events.js';

/** By WheelEvent.deltaMode: pixels, lines and pages. */
const NOTCH = [100, 3, 1];
const BUTTON_COUNT = 3;

/**
 * @param {import('./screen.js').Screen} screen
 * @param {AbortSignal} signal
 */
export function followPointer(screen, signal) {
  const { canvas } = screen;
  let held = 0;

  /** @param {MouseEvent} event */
  function move(event) {
    const { pointer } = screen;
    const box = canvas.getBoundingClientRect();
    const density = canvas.width / box.width;
    let [dx, dy] = [event.movementX * density, event.movementY * density];
    if (!screen.isLocked) {
      const [x, y] = [(event.clientX - box.left) * density, (event.clientY - box.top) * density];
      [dx, dy] = pointer.isKnown ? [x - pointer.x, y - pointer.y] : [0, 0];
      Object.assign(pointer, { x, y });
    }
    if (dx || dy || !pointer.isKnown)
      screen.send({ kind: Kind.move, dx, dy, modifiers: modifiersOf(event) });
    pointer.isKnown = true;
  }

  /**
   * A second button comes as a move, so every event is asked which are held.
   * @param {PointerEvent} event
   */
  function follow(event) {
    if (!event.isPrimary) return;
    if (event.type === 'pointerdown') {
      if (!screen.isLocked) canvas.setPointerCapture(event.pointerId);
      screen.focus();
    }
    if (event.type !== 'pointercancel') move(event);
    for (let button = 0; button < BUTTON_COUNT; button++) {
      const bit = 1 << button;
      if ((held ^ event.buttons) & bit) {
        screen.send({
          kind: held & bit ? Kind.release : Kind.press,
          button,
          modifiers: modifiersOf(event),
        });
      }
    }
    held = event.buttons;
  }

  canvas.addEventListener('pointerdown', follow, { signal });
  canvas.addEventListener('pointermove', follow, { signal });
  canvas.addEventListener('pointerup', follow, { signal });
  canvas.addEventListener('pointercancel', follow, { signal });
  canvas.addEventListener(
    'pointerleave',
    () => {
      if (screen.isLocked) return;
      screen.pointer.isKnown = false;
      screen.send({ kind: Kind.leave });
    },
    { signal },
  );
  canvas.addEventListener(
    'wheel',
    (event) => {
      event.preventDefault();
      move(event);
      const notch = NOTCH[event.deltaMode];
      screen.send({
        kind: Kind.wheel,
        dx: event.deltaX / notch,
        dy: -event.deltaY / notch,
        modifiers: modifiersOf(event),
      });
    },
    { signal, passive: false },
  );

  // The first would take the focus from the keyboard's element.
  for (const type of ['mousedown', 'contextmenu']) {
    canvas.addEventListener(type, (event) => event.preventDefault(), { signal });
  }
}
