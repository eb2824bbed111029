/** The numbers of <ensemble/ui.h>. */

export const Kind = Object.freeze({
  move: 0,
  press: 1,
  release: 2,
  wheel: 3,
  leave: 4,
  keyDown: 5,
  keyUp: 6,
  text: 7,
  compose: 8,
  blur: 9,
  drop: 10,
  filesChanged: 11,
  expose: 12,
  close: 13,
  stick: 14,
});

/** By ens_cursor. */
export const CURSORS = [
  'default',
  'text',
  'pointer',
  'crosshair',
  'move',
  'ew-resize',
  'ns-resize',
  'none',
];
export const LOCKED_CURSOR = 7;

/**
 * An ens_event. The screen adds the time, and the pointer's last place.
 * @typedef {object} AppEvent
 * @property {number} kind
 * @property {number} [dx]
 * @property {number} [dy]
 * @property {number} [button]
 * @property {number} [key]
 * @property {boolean} [isRepeat]
 * @property {number} [modifiers]
 * @property {string} [text]
 */

/**
 * A Mac's Command key counts as Ctrl.
 * @param {MouseEvent | KeyboardEvent} event
 */
export function modifiersOf(event) {
  return (
    (event.shiftKey ? 1 : 0) | (event.ctrlKey || event.metaKey ? 2 : 0) | (event.altKey ? 4 : 0)
  );
}
