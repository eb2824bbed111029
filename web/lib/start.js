/** The page that `ensemble web` writes, and that `ensemble edit --browser` serves. */
import { Copy, Disk } from './served.js';

/**
 * site.json. It has `root` if it is served from a disk, and otherwise `files` and `folders`.
 * @typedef {object} Description
 * @property {string} title
 * @property {boolean} editor
 * @property {string | null} level
 * @property {string | null} project
 * @property {string | null} [panels]
 * @property {Record<string, string>} libraries
 * @property {string[]} presets
 * @property {import('./program.js').Problem[]} [problems]
 * @property {string} [root]
 * @property {Record<string, number>} files
 * @property {string[]} folders
 */

/** @param {string} text */
function noticeOf(text) {
  const notice = Object.assign(document.createElement('div'), { role: 'alert' });
  notice.style.cssText = 'padding: 6px 12px; background: #5a4514; overflow-wrap: anywhere';
  const close = Object.assign(document.createElement('button'), { textContent: 'Close' });
  close.onclick = () => notice.remove();
  notice.append(`${text} `, close);
  return notice;
}

async function start() {
  const response = await fetch('site.json', { cache: 'no-cache' });
  if (!response.ok) throw new Error(`the server answered ${response.status} for site.json`);
  /** @type {Description} */
  const site = await response.json();
  document.title = site.title;
  await import(new URL(site.editor ? '../editor.js' : '../view.js', import.meta.url).href);

  const source = site.root ? new Disk(site.root) : new Copy(site);
  const load = async (/** @type {string} */ path) => {
    const entry = await source.look(path, () => {});
    return entry?.bytes ?? entry?.names;
  };
  const element = document.createElement(site.editor ? 'ensemble-editor' : 'ensemble-view');
  const { libraries, presets, level: src, project, panels } = site;
  Object.assign(element, { libraries, presets }, site.editor ? { source } : { load });
  for (const [name, value] of Object.entries({ src, project, panels })) {
    if (value) element.setAttribute(name, value);
  }
  element.style.cssText = 'flex: 1; min-height: 0; height: auto; aspect-ratio: auto';
  const notices = (site.problems ?? []).map(({ file, message }) =>
    noticeOf(`${file}: ${message}.`),
  );
  document.body.append(...notices, element);
}

document.body.replaceChildren();
document.body.style.cssText = `margin: 0; height: 100dvh; display: flex; flex-direction: column;
  background: #1b1c20; color: #dfe1e6; font: 13px system-ui, sans-serif`;
start().catch((error) => document.body.append(noticeOf(`It cannot start: ${error.message}.`)));
