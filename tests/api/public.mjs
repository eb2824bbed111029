// The public API as it is now, and as promised.txt has it: a line for each thing.
import { readFileSync, readdirSync } from 'node:fs';
import { PROGRAM, built, inFolder, source } from '../e2e/support.mjs';
import { answerLines } from './answers.mjs';
import { codeLines } from './codes.mjs';
import { commandsOf } from './commands.mjs';
import { HEADERS, declarationsOf } from './headers.mjs';
import { protocolLines } from './protocol.mjs';

export const LIST = source('tests/api/promised.txt');

const read = (path) => readFileSync(path, 'utf8');
const captured = (text, pattern) => [...new Set([...text.matchAll(pattern)].map(([, it]) => it))];

function commandLines({ name, operands, flags }) {
  return [
    `ensemble ${name} ${operands}`.trim(),
    ...flags.map((flag) => `ensemble ${name} ${flag.name}${flag.value ? ' VALUE' : ''}`),
  ];
}

/** The libraries and options that exist, and that the manual names or once did. */
function cmakeLines() {
  const pages = readdirSync(source('docs')).filter((name) => name.endsWith('.md'));
  const manual = [
    read(LIST),
    ...pages.map((name) => read(source('docs', name))),
    ...HEADERS.map((name) => read(source('include/ensemble', name))),
  ].join('\n');
  const isNamed = (name) => new RegExp(`${name}\\b`).test(manual);
  const libraries = read(built('tests/api/libraries.txt')).trim().split(';');
  const options = captured(read(built('CMakeCache.txt')), /^(ENSEMBLE_\w+):BOOL=/gm);
  return [
    ...libraries
      .map((name) => `ensemble::${name}`)
      .filter(isNamed)
      .map((name) => `cmake: target ${name}`),
    ...options.filter(isNamed).map((name) => `cmake: option ${name}`),
  ];
}

function elementLines(script) {
  const text = read(source('web', script));
  const [, tag] = /customElements\.define\('(.*?)'/.exec(text);
  const [body] = /^export class .*?^\}/ms.exec(text);
  const members = captured(body, /^ {2}(?:async |get )?(\w+)(?: =|\()/gm);
  return [
    ...captured(/observedAttributes = (.*)/.exec(body)[1], /'(.*?)'/g).map(
      (it) => `attribute ${it}`,
    ),
    ...members
      .filter((it) => !/^(constructor|screen|.*Callback)$/.test(it))
      .map((it) => `member ${it}`),
    ...captured(body, /new \w*Event\('(.*?)'/g).map((it) => `event ${it}`),
  ].map((line) => `<${tag}>: ${line}`);
}

/** Gives `body` a folder and a context like a test's, since record.mjs is no test. */
const inScratch = (body) =>
  inFolder(async (folder) => {
    const endings = [];
    try {
      return await body(folder, { after: (ending) => endings.push(ending) });
    } finally {
      for (const ending of endings) ending();
    }
  });

export async function currentLines() {
  const commands = commandsOf(PROGRAM);
  const lines = [
    ...HEADERS.flatMap((header) => declarationsOf(header).map((line) => `${header}: ${line}`)),
    ...commands.flatMap(commandLines),
    ...(await inScratch((folder, context) => answerLines(folder, context, commands))),
    ...(await inScratch(protocolLines)),
    ...codeLines(promisedLines()),
    ...cmakeLines(),
    ...['view.js', 'editor.js'].flatMap(elementLines),
  ];
  return [...new Set(lines)];
}

export const promisedLines = () =>
  read(LIST)
    .split('\n')
    .filter((line) => /^[^#]/.test(line));

/** What has left or changed, and what is new. */
export function compare(promised, current) {
  const without = (lines, others) => lines.filter((line) => !others.has(line));
  return {
    broken: without(promised, new Set(current)),
    added: without(current, new Set(promised)),
  };
}
