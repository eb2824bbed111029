/** Runs a screen's app in a WebXR session. It only passes numbers on: see ../wasm/headset.c. */

const MODE = 'immersive-vr';

/** The app has its own antialiasing and depth. */
const LAYER = { antialias: false, depth: false, alpha: false };

/** By the bits of ens_controller_button: their places in the "xr-standard" mapping. */
const BUTTONS = [0, 1, 3, 4, 5];

const EYE_NUMBERS = 15;
const HAND_NUMBERS = 18;
const NUMBERS = 7 + 2 * EYE_NUMBERS + 2 * HAND_NUMBERS;

/** @param {{transform: XRRigidTransform}} pose */
function numbersOfPose({ transform: { position: at, orientation: turn } }) {
  return [at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w];
}

/**
 * @param {XRView | undefined} view
 * @param {XRWebGLLayer} layer
 */
function numbersOfEye(view, layer) {
  const part = view && layer.getViewport(view);
  if (!view || !part) return Array(EYE_NUMBERS).fill(0);
  const { 0: wide, 5: tall, 8: right, 9: up } = view.projectionMatrix;
  const frustum = [(right - 1) / wide, (right + 1) / wide, (up - 1) / tall, (up + 1) / tall];
  return [...numbersOfPose(view), ...frustum, part.x, part.y, part.width, part.height];
}

export class Headset {
  /** Runs once, after the session. @type {(error?: unknown) => void} */
  onEnd = () => {};

  /** Bare hands have no gamepad, but pinch. @type {WeakSet<XRInputSource>} */
  #selecting = new WeakSet();
  #closing = new AbortController();
  #isLeaving = false;
  #numbers = 0;
  #framebuffer = 0;
  /** @type {unknown} */
  #error;

  /**
   * Says whether there is a headset, now and whenever that changes.
   * @param {(isThere: boolean) => void} hear
   * @param {AbortSignal} signal
   */
  static watch(hear, signal) {
    const ask = async () =>
      hear(Boolean(await navigator.xr?.isSessionSupported(MODE).catch(() => false)));
    navigator.xr?.addEventListener('devicechange', ask, { signal });
    ask();
  }

  /**
   * Call it from a click.
   * @param {import('./screen.js').Screen} screen
   */
  static async enter(screen) {
    const xr = /** @type {XRSystem} */ (navigator.xr);
    const session = await xr.requestSession(MODE, { requiredFeatures: ['local-floor'] });
    try {
      // This may lose the context and bring it back, on the headset's graphics card.
      await screen.gl.makeXRCompatible();
      const space = await session.requestReferenceSpace('local-floor');
      await session.updateRenderState({ baseLayer: new XRWebGLLayer(session, screen.gl, LAYER) });
      return new Headset(screen, session, space);
    } catch (error) {
      session.end().catch(() => {});
      throw error;
    }
  }

  /**
   * @param {import('./screen.js').Screen} screen
   * @param {XRSession} session
   * @param {XRReferenceSpace} space
   */
  constructor(screen, session, space) {
    this.screen = screen;
    this.session = session;
    this.space = space;
    const { GL } = screen.program.module;
    this.#framebuffer = GL.getNewId(GL.framebuffers);
    this.#numbers = screen.program.keep(new Uint8Array(8 * NUMBERS));

    const { signal } = this.#closing;
    session.addEventListener('selectstart', (event) => this.#selecting.add(event.inputSource), {
      signal,
    });
    session.addEventListener('selectend', (event) => this.#selecting.delete(event.inputSource), {
      signal,
    });
    session.addEventListener('end', () => this.#finish(), { signal });
    screen.canvas.addEventListener('webglcontextlost', () => this.leave(), { signal });
    screen.pause(true);
    this.#requestFrame();
  }

  /** No frame follows, though the session ends a little later. */
  leave() {
    if (this.#isLeaving) return;
    this.#isLeaving = true;
    this.session.end().catch(() => this.#finish());
  }

  #finish() {
    if (this.#closing.signal.aborted) return;
    const { screen } = this;
    this.#isLeaving = true;
    this.#closing.abort();
    screen.program.module.GL.framebuffers[this.#framebuffer] = null;
    screen.program.free(this.#numbers);
    // An emulator shows the canvas elsewhere, and cannot put it back into a shadow root.
    if (screen.keys.isConnected && !screen.canvas.isConnected) screen.keys.before(screen.canvas);
    screen.pause(false);
    this.onEnd(this.#error);
  }

  #requestFrame() {
    this.session.requestAnimationFrame((time, frame) => {
      if (this.#isLeaving) return;
      this.#requestFrame();
      try {
        this.#draw(frame);
      } catch (error) {
        this.#error = error;
        this.leave();
      }
    });
  }

  /**
   * @param {XRFrame} frame
   * @param {XRInputSource | undefined} source
   */
  #numbersOfHand(frame, source) {
    const ray =
      source &&
      this.session.visibilityState === 'visible' &&
      frame.getPose(source.targetRaySpace, this.space);
    if (!source || !ray) return Array(HAND_NUMBERS).fill(0);
    const grip = (source.gripSpace && frame.getPose(source.gripSpace, this.space)) ?? ray;
    const pad = source.hand ? undefined : source.gamepad;
    const pressed = BUTTONS.reduce(
      (bits, index, bit) => bits | (Number(pad?.buttons[index]?.pressed ?? false) << bit),
      0,
    );
    // A touchpad stands in for a stick while it is pressed.
    const [x = 0, y = 0] = pad?.axes.slice(pad.buttons[2]?.pressed ? 0 : 2) ?? [];
    const buttons = pad ? pressed : Number(this.#selecting.has(source));
    return [1, ...numbersOfPose(ray), ...numbersOfPose(grip), buttons, x, y];
  }

  /** @param {XRFrame} frame */
  #draw(frame) {
    const { screen, session } = this;
    const { program } = screen;
    const head = frame.getViewerPose(this.space);
    const layer = session.renderState.baseLayer;
    if (!head || !layer) return;
    const sources = [...session.inputSources];
    const [right, none, left] = ['right', 'none', 'left'].map((side) =>
      sources.find(({ handedness }) => handedness === side),
    );
    const numbers = [
      ...numbersOfPose(head),
      ...[0, 1].flatMap((eye) => numbersOfEye(head.views[eye], layer)),
      ...[right ?? none, left].flatMap((source) => this.#numbersOfHand(frame, source)),
    ];
    program.module.HEAPF64.set(numbers, this.#numbers / 8);

    // A real headset has a framebuffer of its own. An emulator has none, and shows the canvas.
    program.module.GL.framebuffers[this.#framebuffer] = layer.framebuffer;
    const wantsOut = program.call(
      'web_headset_frame',
      screen.page,
      this.#numbers,
      layer.framebuffer ? this.#framebuffer : 0,
      layer.framebufferWidth,
      layer.framebufferHeight,
      performance.now() / 1000,
    );
    screen.onFrame();
    if (wantsOut) this.leave();
  }
}
