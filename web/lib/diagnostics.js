/** The diagnostics page. `?limit=SECONDS` replaces the time limit of its worker. */

const LIMIT_SECONDS = 60;

/** @typedef {import('./diagnostics_worker.js').Result} Result */

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {string} tag
 * @param {...(string | Node)} children
 */
function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

/** @param {Record<string, string>} facts */
const termsOf = (facts) =>
  Object.entries(facts).flatMap(([term, text]) => [make('dt', term), make('dd', text)]);

function describeGraphics() {
  const gl = document.createElement('canvas').getContext('webgl2');
  if (!gl) return 'No, so the viewer and the editor cannot run';
  const names = gl.getExtension('WEBGL_debug_renderer_info');
  const renderer = gl.getParameter(names?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
  gl.getExtension('WEBGL_lose_context')?.loseContext();
  return `Yes: ${renderer}`;
}

async function describeHeadset() {
  const { xr } = /** @type {any} */ (navigator);
  if (!xr) return isSecureContext ? 'No' : 'No: it needs https or localhost';
  const hasHeadset = await xr.isSessionSupported('immersive-vr').catch(() => false);
  return hasHeadset ? 'Yes, with a headset' : 'Yes, but there is no headset';
}

async function showBrowser() {
  const hasFolders = 'showDirectoryPicker' in window;
  byId('browser').append(
    ...termsOf({
      Name: navigator.userAgent,
      'WebGL 2': describeGraphics(),
      WebXR: await describeHeadset(),
      'Folder access': hasFolders ? 'Yes' : 'No, so the editor saves by download',
    }),
  );
}

/**
 * Settles when the worker is done, fails or runs out of time, and ends it in each case.
 * @param {number} seconds
 * @param {(result: Result) => void} onResult
 * @returns {Promise<void>}
 */
function runContracts(seconds, onResult) {
  const worker = new Worker(new URL('diagnostics_worker.js', import.meta.url), { type: 'module' });
  let timer = 0;
  return new Promise((resolve, reject) => {
    const fail = (/** @type {string} */ why) => reject(new Error(`The worker was ended: ${why}.`));
    timer = setTimeout(() => fail(`it took more than ${seconds} s`), seconds * 1000);
    worker.onerror = (event) => fail(`it crashed (${event.message ?? 'it could not be loaded'})`);
    worker.onmessage = ({ data }) => {
      if (data.result) onResult(data.result);
      else if (data.crash) fail(`it crashed (${data.crash})`);
      else resolve(undefined);
    };
  }).finally(() => {
    clearTimeout(timer);
    worker.terminate();
  });
}

/** @param {Result} result */
function showResult({ name, text, digest, expected, problems }) {
  const section = make(
    'section',
    make('h3', `${name}: ${digest === expected ? 'the same' : 'different'}`),
    make('dl', ...termsOf({ Here: digest, Desktop: expected })),
    ...problems.map((problem) => make('p', problem)),
    make('details', make('summary', 'The result'), make('pre', text)),
  );
  section.classList.toggle('differs', digest !== expected);
  byId('results').append(section);
}

async function showContracts() {
  const asked = Number(new URLSearchParams(location.search).get('limit'));
  /** @type {Result[]} */
  const results = [];
  try {
    await runContracts(asked > 0 && asked < 1e6 ? asked : LIMIT_SECONDS, (result) => {
      results.push(result);
      showResult(result);
    });
    const different = results.filter(({ digest, expected }) => digest !== expected);
    byId('status').textContent =
      different.length === 0
        ? `All ${results.length} results are the same as on the desktop.`
        : `Not the same as on the desktop: ${different.map(({ name }) => name).join(', ')}.`;
  } catch (error) {
    byId('status').textContent = /** @type {Error} */ (error).message;
  }
  if (results.length === 0) return;
  const whole = new Blob(
    results.map(({ text }) => text),
    { type: 'text/plain' },
  );
  Object.assign(byId('download'), { href: URL.createObjectURL(whole), hidden: false });
}

showContracts();
showBrowser();
