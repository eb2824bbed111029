// Writes the built package's declarations from the scripts' JSDoc: node types.mjs FOLDER
import { appendFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import ts from 'typescript';

const ELEMENTS = { view: 'EnsembleView', editor: 'EnsembleEditor' };
const sources = fileURLToPath(new URL('..', import.meta.url));
const folder = resolve(process.argv[2]);

const { options } = ts.convertCompilerOptionsFromJson(
  {
    allowJs: true,
    strict: true,
    module: 'nodenext',
    target: 'es2022',
    types: [],
    declaration: true,
    emitDeclarationOnly: true,
    rootDir: sources,
    outDir: folder,
  },
  folder,
);
const scripts = Object.keys(ELEMENTS).map((name) => join(sources, `${name}.js`));
const host = ts.createCompilerHost(options);
const { diagnostics } = ts.createProgram(scripts, options, host).emit();
if (diagnostics.length > 0) throw new Error(ts.formatDiagnostics(diagnostics, host));

// JSDoc cannot say which class a tag has.
for (const [name, type] of Object.entries(ELEMENTS)) {
  appendFileSync(
    join(folder, `${name}.d.ts`),
    `declare global {
    interface HTMLElementTagNameMap {
        "ensemble-${name}": ${type};
    }
}
`,
  );
}
