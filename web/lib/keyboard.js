/** Keys, composed text and the clipboard, through a text area that is never seen. */
import { Kind, modifiersOf } from './events.js';

/** In the order of ens_key. */
const NAMED_KEYS = [
  'Escape',
  'Enter',
  'Tab',
  'Backspace',
  'Delete',
  'ArrowLeft',
  'ArrowRight',
  'ArrowUp',
  'ArrowDown',
  'Home',
  'End',
  'PageUp',
  'PageDown',
];
const FIRST_NAMED_KEY = 128;
const MODIFIER_KEY = 141;
const F1_KEY = 160;
const FIRST_NON_LATIN = 0x370;

/** @type {Record<string, string>} */
const PUNCTUATION = {
  Minus: '-',
  Equal: '=',
  BracketLeft: '[',
  BracketRight: ']',
  Backslash: '\\',
  Semicolon: ';',
  Quote: "'",
  Backquote: '`',
  Comma: ',',
  Period: '.',
  Slash: '/',
};

/**
 * As on the desktop: the character on the key, without Shift, or else what a US keyboard has there.
 * @param {KeyboardEvent} event
 */
function keyOf({ key, code, shiftKey, altKey }) {
  if (NAMED_KEYS.includes(key)) return FIRST_NAMED_KEY + NAMED_KEYS.indexOf(key);
  if (['Shift', 'Control', 'Alt', 'Meta'].includes(key)) return MODIFIER_KEY;
  if (/^F([1-9]|1[0-2])$/.test(key)) return F1_KEY + Number(key.slice(1)) - 1;
  const byPlace = (/^(?:Key|Digit)(.)$/.exec(code)?.[1] ?? PUNCTUATION[code] ?? '\0')
    .toLowerCase()
    .charCodeAt(0);
  if (/^[a-z ]$/i.test(key)) return key.toLowerCase().charCodeAt(0);
  if (code.startsWith('Digit') || shiftKey || altKey || key.charCodeAt(0) >= FIRST_NON_LATIN)
    return byPlace;
  return /^[!-~]$/.test(key) ? key.charCodeAt(0) : 0;
}

/**
 * Those that stay the browser's: reloading, the address bar, the whole screen and its tools.
 * @param {KeyboardEvent} event
 */
function isBrowsers({ key, ctrlKey, metaKey }) {
  return key === 'F11' || key === 'F12' || ((ctrlKey || metaKey) && /^[rl]$/i.test(key));
}

/**
 * @param {import('./screen.js').Screen} screen
 * @param {AbortSignal} signal
 */
export function followKeyboard(screen, signal) {
  const { keys, program } = screen;
  let clipboard = '';
  /**
   * By their places, since a key may mean another by the time that it is let go.
   * @type {Map<string, number>}
   */
  const held = new Map();

  program.imports.get_clipboard = () => program.keep(clipboard);
  program.imports.set_clipboard = (text) => {
    clipboard = program.text(text);
    // Where the browser refuses, it can still be pasted here.
    navigator.clipboard?.writeText(clipboard).catch(() => {});
  };

  keys.addEventListener(
    'keydown',
    (event) => {
      if (event.isComposing || isBrowsers(event)) return;
      const isShortcut = (event.ctrlKey || event.metaKey) && !event.altKey;
      const key = keyOf(event);
      // It comes back as a paste, with its text.
      if (isShortcut && key === 'v'.charCodeAt(0)) return;
      if (key) {
        held.set(event.code, key);
        screen.send({
          kind: Kind.keyDown,
          key,
          isRepeat: event.repeat,
          modifiers: modifiersOf(event),
        });
      }
      if (isShortcut || key >= FIRST_NAMED_KEY) event.preventDefault();
    },
    { signal },
  );

  keys.addEventListener(
    'keyup',
    (event) => {
      const key = held.get(event.code);
      held.delete(event.code);
      if (key) screen.send({ kind: Kind.keyUp, key, modifiers: modifiersOf(event) });
    },
    { signal },
  );

  keys.addEventListener(
    'paste',
    (event) => {
      event.preventDefault();
      clipboard = event.clipboardData?.getData('text/plain') || clipboard;
      for (const kind of [Kind.keyDown, Kind.keyUp])
        screen.send({ kind, key: 'v'.charCodeAt(0), modifiers: 2 });
    },
    { signal },
  );

  function takeText() {
    if (keys.value) screen.send({ kind: Kind.text, text: keys.value });
    keys.value = '';
  }

  keys.addEventListener(
    'input',
    (event) => {
      if (!(/** @type {InputEvent} */ (event).isComposing)) takeText();
    },
    { signal },
  );
  keys.addEventListener(
    'compositionupdate',
    (event) => screen.send({ kind: Kind.compose, text: event.data }),
    { signal },
  );
  keys.addEventListener(
    'compositionend',
    () => {
      screen.send({ kind: Kind.compose, text: '' });
      takeText();
    },
    { signal },
  );
  keys.addEventListener(
    'blur',
    () => {
      held.clear();
      screen.send({ kind: Kind.blur });
    },
    { signal },
  );
}
