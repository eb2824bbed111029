import { Program } from './lib/program.js';
import { Screen } from './lib/screen.js';

export class EnsembleEditor extends HTMLElement {
  #root = this.attachShadow({ mode: 'open' });

  /**
   * @param {import('./lib/files.js').Files} files
   * @param {string} path
   */
  async open(files, path) {
    this.style.cssText = 'display: block; position: relative; height: 100%';
    const program = await Program.load('editor');
    program.files = files;
    this.screen = new Screen(program, this.#root);
    this.screen.show(program.call('web_editor_page', program.call('web_editor_make', program.keep(path))));
  }
}

customElements.define('ensemble-editor', EnsembleEditor);
