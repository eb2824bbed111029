// What the tests of `web`, `edit --browser` and the data contracts share, here and in ../web.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { PROGRAM, assert, built, source } from './support.mjs';

export const nativeContracts = () =>
  execFileSync(built('tests/e2e/contracts'), { cwd: source('web/contracts') });

/** The lines of a contract's result that are whole objects. */
export const linesOf = (text) => text.match(/^\{".*\}$/gm).map((line) => JSON.parse(line));

/** A few files in place of the package, which would need Emscripten. */
export function useTinyPackage(folder) {
  for (const name of [
    'lib/start.js',
    'view.js',
    'editor.js',
    'wasm/editor.wasm',
    'diagnostics.html',
  ]) {
    folder.write(`package/${name}`, `// ${name}`);
  }
  folder.env.ENSEMBLE_WEB = folder.path('package');
}

/** Runs `edit --browser` until the test ends. `stop` gives its exit status and standard error. */
export async function editInBrowser(folder, context, ...args) {
  const options = { cwd: folder.root, env: folder.env };
  const child = spawn(PROGRAM, ['edit', '--browser', '--port', '0', ...args], options);
  context.after(() => child.kill('SIGKILL'));
  let stderr = '';
  child.stderr.on('data', (text) => (stderr += text));
  const closed = once(child, 'close');
  const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), closed]);
  assert.match(String(line), /^editing at http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/$/, stderr);
  const stop = async () => {
    child.kill('SIGINT');
    const [status] = await closed;
    return { status, stderr };
  };
  return { url: new URL(line.split(' ')[2]), stop };
}
