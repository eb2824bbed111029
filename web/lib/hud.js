/** What is written over a walk, as HTML. Every word is set as text. */

/**
 * @typedef {object} RoomStatus
 * @property {'joining' | 'joined' | 'ended'} state
 * @property {string} code Why it is not joined, such as "bad-token"; or "".
 * @property {string} reason The same as a sentence.
 * @property {boolean} isHost
 * @property {string[]} peers The names of the others.
 */

/**
 * From web/wasm/view_hud.c.
 * @typedef {object} Signs
 * @property {string} prompt
 * @property {string} status
 * @property {boolean} hasCrosshair
 * @property {boolean} hasPointer
 * @property {boolean} usesPad
 * @property {boolean} showsHelp
 * @property {string[]} items
 * @property {{text: string, x: number, y: number}[]} names
 * @property {{text: string, tone: string}[]} notices
 * @property {RoomStatus} [room]
 * @property {string} [secret]
 */

const STYLE = `
  :host { width: 100%; aspect-ratio: 16 / 9; }
  .hud { position: absolute; inset: 0; pointer-events: none; color: #f4f5f7;
    overflow-wrap: anywhere; }
  .hud > * { position: absolute; display: grid; gap: 4px; margin: 0; max-width: calc(100% - 36px); }
  .hud p, .help { margin: 0; padding: 3px 8px; border-radius: 5px; background: #101216c0; }
  .corner { top: 8px; left: 8px; justify-items: start; margin-right: 64px; font-size: 12px; }
  .items { top: 36px; right: 8px; justify-items: end; }
  .lines { bottom: 8px; left: 50%; translate: -50%; width: max-content; justify-items: center; }
  .good { color: #9fe0ac; }
  .bad { color: #f5c76b; }
  .name { translate: -50% -100%; max-width: 180px; white-space: nowrap; overflow: hidden;
    font-size: 12px; }
  .prompt { top: 60%; left: 50%; translate: -50%; width: max-content; font-size: 15px;
    font-weight: 600; }
  .crosshair { inset: 0; margin: auto; width: 4px; height: 4px; border-radius: 50%;
    background: #f4f5f7; box-shadow: 0 0 0 1px #0008; }
  .help { left: 8px; bottom: 8px; grid-template-columns: auto auto; gap: 0 12px; font-size: 12px; }
  .help :nth-child(odd) { opacity: 0.7; }
`;

/** Each deed, and then how it is done with keys, a gamepad and fingers. */
const HELP = [
  ['Walk', 'W A S D, or arrows', 'Left stick', 'Drag on the left'],
  ['Look', 'Mouse, or arrows', 'Right stick', 'Drag on the right'],
  ['Jump', 'Space', 'A', 'Tap on the left'],
  ['Use', 'E', 'X', 'Tap on the right'],
  ['Crouch', 'C', 'B'],
  ['First or third person', 'V', 'Y'],
  ['Back to the spawn', 'R'],
  ['Free the pointer', 'Esc'],
  ['This help', 'H', 'Start'],
];
const [KEYS, PAD, FINGERS] = [1, 2, 3];

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} content
 */
function make(tag, className, ...content) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...content);
  return element;
}

export class Hud {
  #layer = Object.assign(make('div', 'hud'), { part: 'hud' });
  #usesFingers = matchMedia('(pointer: coarse)').matches;

  /** @param {ShadowRoot} root */
  constructor(root) {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
    root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
    root.prepend(this.#layer);
    root.addEventListener(
      'pointerdown',
      (event) => {
        this.#usesFingers = /** @type {PointerEvent} */ (event).pointerType === 'touch';
      },
      { capture: true },
    );
  }

  /** @param {Signs} [signs] */
  show(signs) {
    this.#layer.replaceChildren();
    if (!signs) return;
    const device = this.#usesFingers ? FINGERS : signs.usesPad ? PAD : KEYS;
    const hint = device === KEYS && !signs.hasPointer ? 'Click to look around · H for help' : '';
    for (const { text, x, y } of signs.names) {
      Object.assign(this.#add(make('p', 'name', text)).style, {
        left: `${100 * x}%`,
        top: `${100 * y}%`,
      });
    }
    if (signs.hasCrosshair) this.#add(make('div', 'crosshair'));
    if (signs.prompt) this.#add(make('p', 'prompt', `${HELP[3][device]} · ${signs.prompt}`));
    if (signs.showsHelp) {
      const cells = HELP.flatMap((row) => (row[device] ? [row[0], row[device]] : []));
      this.#add(make('div', 'help', ...cells.map((text) => make('span', '', text))));
    }
    this.#add(
      make(
        'div',
        'corner',
        ...[signs.status, hint].filter(Boolean).map((text) => make('p', '', text)),
      ),
    );
    this.#add(make('div', 'items', ...signs.items.map((text) => make('p', '', text))));
    this.#add(
      make(
        'div',
        'lines',
        ...signs.notices.reverse().map(({ text, tone }) => make('p', tone, text)),
      ),
    );
  }

  /** @param {HTMLElement} element */
  #add(element) {
    return this.#layer.appendChild(element);
  }
}
