// What the end-to-end tests share: the program under test, scratch folders and the outside data.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readdirSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';

export { assert };

/** A file of the source tree. */
export const source = (...parts) =>
  resolve(dirname(fileURLToPath(import.meta.url)), '../..', ...parts);

export const PROGRAM = resolve(process.env.ENSEMBLE ?? source('build/ensemble'));

/** A file of the build folder that the program came from. */
export const built = (...parts) => join(dirname(PROGRAM), ...parts);

/** A file of the outside test data: use it inside `checkWithData`. */
export const data = (...parts) =>
  resolve(process.env.ENSEMBLE_TEST_DATA ?? source('../shared/data'), ...parts);

export const filesBelow = (folder) =>
  readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? filesBelow(join(folder, entry.name)) : [join(folder, entry.name)],
  );

/** Gives `body` a scratch Folder for as long as it runs. */
export async function inFolder(body) {
  const folder = new Folder();
  try {
    return await body(folder);
  } finally {
    rmSync(folder.root, { recursive: true, force: true });
  }
}

/** Declares a test. Its body gets a scratch Folder, and node:test's context. */
export function check(name, body) {
  test(name, (context) => inFolder((folder) => body(folder, context)));
}

/** The same, but skipped without the outside data, unless ENSEMBLE_REQUIRE_DATA is set. */
export function checkWithData(name, body) {
  if (existsSync(data()) || process.env.ENSEMBLE_REQUIRE_DATA) check(name, body);
  else test(name, { skip: `skipped: there is no ${data()}` }, () => {});
}

class Folder {
  root = mkdtempSync(join(tmpdir(), 'ensemble-'));

  /** Programs run with no display, and a cache of their own. */
  env = {
    ...process.env,
    XDG_CACHE_HOME: this.path('.cache'),
    DISPLAY: undefined,
    WAYLAND_DISPLAY: undefined,
  };

  path(name) {
    return join(this.root, name);
  }

  bytes(name) {
    return readFileSync(this.path(name));
  }

  text(name) {
    return this.bytes(name).toString('utf8');
  }

  /** Writes text or bytes as they are, and anything else as JSON. Returns `name`. */
  write(name, content) {
    const raw = typeof content === 'string' || content instanceof Uint8Array;
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), raw ? content : `${JSON.stringify(content, null, 2)}\n`);
    return name;
  }

  /** Runs a program here, insists on its exit status, and resolves to {stdout, stderr}. */
  async exec(program, args, expectedStatus = 0) {
    const options = { cwd: this.root, env: this.env, timeout: 120_000, killSignal: 'SIGKILL' };
    const child = spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
    const output = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr']) {
      child[stream].setEncoding('utf8').on('data', (text) => (output[stream] += text));
    }
    const [status, signal] = await once(child, 'close');
    const story = `${program} ${args.join(' ')} ended with ${signal ?? status}\n${output.stderr}`;
    assert.equal(status, expectedStatus, story);
    return output;
  }

  /** The same for the ensemble command: `await folder.run(['check', 'level.json'], 1)`. */
  run(args, expectedStatus = 0) {
    return this.exec(PROGRAM, args, expectedStatus);
  }

  /** Runs the command and parses its standard output. */
  async json(args, expectedStatus = 0) {
    return JSON.parse((await this.run(args, expectedStatus)).stdout);
  }
}
