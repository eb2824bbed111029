/** Runs an app on a canvas: its WebGL context, its input, and a frame whenever it wants one. */
import { CURSORS, Kind, LOCKED_CURSOR } from './events.js';
import { followGamepads } from './gamepads.js';
import { followKeyboard } from './keyboard.js';
import { followPointer } from './pointer.js';

/** An app draws only when something changes, and has its own antialiasing. */
const CONTEXT = { alpha: false, antialias: false, depth: false, preserveDrawingBuffer: true };

export class Screen {
  canvas = document.createElement('canvas');
  keys = document.createElement('textarea');
  pointer = { x: 0, y: 0, isKnown: false };
  /** @type {(title: string) => void} */
  onTitle = () => {};
  /** Runs after each frame. @type {() => void} */
  onFrame = () => {};

  #page = 0;
  #context = 0;
  #request = 0;
  #timer = 0;
  #title = '';
  #wantsLock = false;
  #isPaused = false;
  #closing = new AbortController();
  #sizes = new ResizeObserver(() => this.wake());

  /**
   * @param {import('./program.js').Program} program
   * @param {ShadowRoot} root Its host must be positioned, and gives the size.
   */
  constructor(program, root) {
    this.program = program;
    this.root = root;
    const { canvas, keys } = this;
    const gl = /** @type {WebGL2RenderingContext | null} */ (canvas.getContext('webgl2', CONTEXT));
    if (!gl)
      throw new Error('Ensemble needs WebGL 2, which this browser lacks or has switched off');
    this.gl = gl;
    canvas.style.cssText =
      'position: absolute; inset: 0; width: 100%; height: 100%; touch-action: none';
    keys.style.cssText =
      'position: absolute; width: 1px; height: 1px; opacity: 0; pointer-events: none';
    Object.assign(keys, {
      autocapitalize: 'off',
      spellcheck: false,
      inputMode: 'none',
      ariaLabel: 'Ensemble',
    });
    root.prepend(canvas, keys);

    const { signal } = this.#closing;
    followPointer(this, signal);
    followKeyboard(this, signal);
    followGamepads(this, signal);
    canvas.addEventListener(
      'webglcontextlost',
      (event) => {
        event.preventDefault(); // or it would never come back
        this.#stop();
      },
      { signal },
    );
    canvas.addEventListener('webglcontextrestored', () => this.#start(), { signal });
    document.addEventListener('pointerlockchange', () => this.#followLock(), { signal });
    this.#sizes.observe(canvas);
    program.imports.grant = this.#grant.bind(this);
  }

  /**
   * Stops the app that it has, and starts another. False if that fails.
   * @param {number} page An ens_page, or 0 for none.
   */
  show(page) {
    this.#stop();
    this.#setLock(false);
    this.#page = page;
    return this.#start();
  }

  close() {
    this.show(0);
    this.#closing.abort();
    this.#sizes.disconnect();
    this.gl.getExtension('WEBGL_lose_context')?.loseContext();
    this.canvas.remove();
    this.keys.remove();
  }

  get page() {
    return this.#page;
  }

  get isLocked() {
    return this.root.pointerLockElement === this.canvas;
  }

  /** Whether no frame is due now. */
  get isIdle() {
    return !this.#request;
  }

  focus() {
    this.keys.focus({ preventScroll: true });
  }

  /** @param {import('./events.js').AppEvent} event */
  send({ kind, dx = 0, dy = 0, button = 0, key = 0, isRepeat = false, modifiers = 0, text = '' }) {
    if (!this.#context) return;
    const { x, y } = this.pointer;
    this.program.call(
      'ens_page_event',
      this.#page,
      kind,
      performance.now() / 1000,
      x,
      y,
      dx,
      dy,
      button,
      key,
      isRepeat,
      modifiers,
      text,
    );
    this.wake();
  }

  /** @param {boolean} isPaused While it is, the app gets no frames. */
  pause(isPaused) {
    this.#isPaused = isPaused;
    cancelAnimationFrame(this.#request);
    this.#request = 0;
    this.wake();
  }

  wake() {
    if (this.#isPaused) return;
    if (this.#context && !this.#request) this.#request = requestAnimationFrame(() => this.#frame());
  }

  /** For tests: the widgets of the last frame, by label, with their rectangles and values. */
  describe() {
    return this.#context
      ? JSON.parse(this.program.text(this.program.call('ens_page_describe', this.#page)))
      : {};
  }

  #start() {
    if (!this.#page || this.gl.isContextLost()) return true;
    const { GL } = this.program.module;
    this.#context = GL.registerContext(this.gl, {
      majorVersion: 2,
      enableExtensionsByDefault: true,
    });
    GL.makeContextCurrent(this.#context);
    if (!this.program.call('ens_page_start', this.#page)) {
      this.#stop();
      return false;
    }
    this.send({ kind: Kind.expose });
    return true;
  }

  #stop() {
    if (!this.#context) return;
    this.program.call('ens_page_stop', this.#page);
    this.program.module.GL.deleteContext(this.#context);
    cancelAnimationFrame(this.#request);
    clearTimeout(this.#timer);
    this.#context = this.#request = 0;
  }

  #frame() {
    const { canvas } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
      Math.round(side * devicePixelRatio),
    );
    if (width > 0 && height > 0 && (width !== canvas.width || height !== canvas.height)) {
      Object.assign(canvas, { width, height });
      this.send({ kind: Kind.expose });
    }
    this.#request = 0;
    clearTimeout(this.#timer);
    if (width === 0 || height === 0) return;
    this.program.call(
      'ens_page_frame',
      this.#page,
      width,
      height,
      devicePixelRatio,
      performance.now() / 1000,
    );
    this.onFrame();
  }

  /** @param {number[]} wish The fields of an ens_app_wish. */
  #grant(...[, redraw, , wakeIn, titleAddress, cursor, isTyping, caretX, caretY]) {
    if (redraw) this.wake();
    else if (wakeIn > 0) this.#timer = setTimeout(() => this.wake(), wakeIn * 1000);

    const title = this.program.text(titleAddress);
    if (title !== this.#title) this.onTitle(title);
    this.#title = title;

    this.canvas.style.cursor = CURSORS[cursor];
    this.#setLock(cursor === LOCKED_CURSOR);
    // A phone shows its keyboard for "text", and an input method its choices at the caret.
    this.keys.inputMode = isTyping ? 'text' : 'none';
    this.keys.style.left = `${isTyping ? caretX / devicePixelRatio : 0}px`;
    this.keys.style.top = `${isTyping ? caretY / devicePixelRatio : 0}px`;
  }

  /** @param {boolean} isWanted */
  #setLock(isWanted) {
    if (isWanted === this.#wantsLock) return;
    this.#wantsLock = isWanted;
    // Where the browser refuses, moves still turn the view, as far as the screen's edge.
    if (isWanted) Promise.resolve(this.canvas.requestPointerLock?.()).catch(() => {});
    else if (this.isLocked) document.exitPointerLock();
  }

  /** The browser ends a lock on Esc, and keeps that key to itself. */
  #followLock() {
    if (this.#wantsLock && !this.isLocked) this.send({ kind: Kind.blur });
    if (!this.#wantsLock && this.isLocked) document.exitPointerLock();
  }
}
