/** The little HTML around a canvas: a few buttons, and notices. Every word is set as text. */

const STYLE = `
  :host { display: block; position: relative; height: 100%; min-height: 240px; overflow: hidden;
    background: #1b1c20; color: #dfe1e6; font: 13px Inter, system-ui, sans-serif; }
  :host([hidden]), [hidden] { display: none !important; }
  button { font: inherit; color: inherit; background: #33363e; border: 0; border-radius: 4px;
    padding: 3px 10px; cursor: pointer; white-space: nowrap; }
  button:hover, button:focus-visible { background: #3d72d4; }
  .buttons { position: absolute; top: 3px; right: 4px; display: flex; gap: 4px; }
  .notices { position: absolute; left: 50%; bottom: 64px; translate: -50%; width: max-content;
    max-width: 92%; display: grid; gap: 6px; }
  .notices div { display: flex; flex-wrap: wrap; align-items: center; gap: 8px; padding: 8px 12px;
    background: #26282e; border: 1px solid #4a4e59; border-radius: 6px; overflow-wrap: anywhere; }
`;

/** What each button says, and does. @typedef {Record<string, () => unknown>} Actions */

export class Chrome {
  /** Runs when a notice comes up. @type {() => void} */
  onNotice = () => {};

  #buttons = Object.assign(document.createElement('div'), {
    className: 'buttons',
    part: 'buttons',
  });
  #notices = Object.assign(document.createElement('div'), {
    className: 'notices',
    role: 'status',
    part: 'notices',
  });
  /** @type {Map<string, HTMLElement>} */
  #shown = new Map();

  /** @param {ShadowRoot} root */
  constructor(root) {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
    root.adoptedStyleSheets = [sheet];
    root.append(this.#buttons, this.#notices);
  }

  /**
   * @param {string} label
   * @param {() => unknown} action
   */
  addButton(label, action) {
    return this.#buttons.appendChild(this.#button(label, action));
  }

  /**
   * It replaces the notice with the same key, and goes when one of its buttons is pressed.
   * @param {string} key
   * @param {string} text
   * @param {Actions} [actions]
   */
  say(key, text, actions = {}) {
    this.unsay(key);
    const notice = document.createElement('div');
    notice.append(text);
    for (const [label, action] of Object.entries(actions)) {
      notice.append(
        this.#button(label, () => {
          this.unsay(key);
          return action();
        }),
      );
    }
    this.#shown.set(key, this.#notices.appendChild(notice));
    this.onNotice();
  }

  /** @param {string} [key] With none, every notice goes. */
  unsay(key) {
    for (const [name, notice] of this.#shown) {
      if (key !== undefined && key !== name) continue;
      notice.remove();
      this.#shown.delete(name);
    }
  }

  /** @param {unknown} error */
  sayError(error) {
    const message = error instanceof Error ? error.message : String(error);
    this.say('error', message.charAt(0).toUpperCase() + message.slice(1), { Close() {} });
  }

  /**
   * @param {string} label
   * @param {() => unknown} action
   */
  #button(label, action) {
    const button = Object.assign(document.createElement('button'), { textContent: label });
    button.onclick = async () => {
      try {
        await action();
      } catch (error) {
        // That is how a picker says that it was closed.
        if (/** @type {Error} */ (error).name !== 'AbortError') this.sayError(error);
      }
    };
    return button;
  }
}
