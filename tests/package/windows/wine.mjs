// One Wine for the tests of a file: a temporary prefix, no display, and no Mono or Gecko.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { check } from '../../e2e/support.mjs';

/** A prefix has a server of its own, so ending that touches no other Wine. */
export const PREFIX = mkdtempSync(join(tmpdir(), 'ensemble-wine-'));

const settings = {
  WINEPREFIX: PREFIX,
  WINEDEBUG: '-all',
  WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe=',
  LC_ALL: 'C.UTF-8', // how Wine reads the names of files, and our words
  DISPLAY: undefined,
  WAYLAND_DISPLAY: undefined,
};

// What stays running must hold no pipe of ours.
const options = { env: { ...process.env, ...settings }, stdio: 'ignore' };
process.on('exit', () => {
  spawnSync('wineserver', ['--kill'], options);
  spawnSync('wineserver', ['--wait'], options);
  rmSync(PREFIX, { recursive: true, force: true });
});
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));
execFileSync('wineserver', ['--persistent=120'], options);
execFileSync('wine', ['cmd', '/c', 'exit'], options);

/** As `check`, for a test that runs `wine` in its folder. */
export function checkInWine(name, body) {
  check(name, (folder, context) => {
    Object.assign(folder.env, settings);
    return body(folder, context);
  });
}
