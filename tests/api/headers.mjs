// What the public headers declare, a line for each thing. Whatever this cannot read is an error.
import { readFileSync, readdirSync } from 'node:fs';
import { source } from '../e2e/support.mjs';

const tidy = (text) => text.replace(/\s+/g, ' ').replace(/\( /g, '(').trim();

/** Splits at each `separator` that no bracket encloses. */
function split(text, separator) {
  const parts = [''];
  let depth = 0;
  for (const character of text) {
    if ('({['.includes(character)) depth++;
    if (')}]'.includes(character)) depth--;
    if (character === separator && depth === 0) parts.push('');
    else parts[parts.length - 1] += character;
  }
  return parts.map(tidy).filter((part) => part);
}

/** The names of parameters are no part of the promise. */
function withoutParameterNames(declaration) {
  const [, start, list] = /^([^(]*(?:\(\*+\w*\))?)\((.*)\)$/.exec(declaration) ?? [];
  if (list === undefined) return declaration;
  const types = split(list, ',').map((parameter) =>
    parameter.includes('(')
      ? withoutParameterNames(parameter).replace(/\(\*\w+\)/, '(*)')
      : parameter.replace(/(?<=[ *])\w+(?=(\[.*\])?$)/, '').trim(),
  );
  return `${start}(${types.join(', ')})`;
}

/** "double x, *y" is "double x" and "double *y". A struct with no name has its fields in place. */
function fieldsOf(body) {
  return split(body, ';').flatMap((declaration) => {
    const inner = /^(struct|union) \{(.*)\}(.*)$/.exec(declaration);
    if (inner) return `${inner[1]} { ${fieldsOf(inner[2]).join('; ')}; }${inner[3]}`;
    const [first, ...others] = split(declaration, ',');
    const [type] = /^(const )?(struct |unsigned (?=char|int))?\w+/.exec(first);
    return [first, ...others.map((other) => `${type} ${other}`)].map(withoutParameterNames);
  });
}

function constantsOf(body) {
  const values = new Map();
  let next = 0;
  for (const constant of split(body, ',')) {
    const [name, expression] = split(constant, '=');
    const number = (word) => values.get(word) ?? Number(word.replace(/u$/i, ''));
    const [base, shift = '0'] = expression?.split(' << ') ?? [];
    if (expression) next = number(base) * 2 ** number(shift);
    if (Number.isNaN(next)) throw new Error(`cannot work out ${constant}`);
    values.set(name, next++);
  }
  return [...values].map(([name, value]) => `${name} = ${value}`);
}

function linesOf(declaration) {
  const block = /^(?:typedef )?(struct|union|enum) (\w*) ?\{(.*)\} ?(\w*)$/.exec(declaration);
  if (block) {
    const [, kind, tag, body, name] = block;
    const lines =
      kind === 'enum'
        ? constantsOf(body).map((constant) => tidy(`enum ${tag} ${constant}`))
        : fieldsOf(body).map((field, index) => `${kind} ${tag} field ${index}: ${field}`);
    return name ? [tidy(`typedef ${kind} ${tag} ${name}`), ...lines] : lines;
  }
  if (/^(typedef [^{]*|struct \w+)$/.test(declaration)) return withoutParameterNames(declaration);
  if (/^[\w *]+\(.*\)$/.test(declaration)) return `function ${withoutParameterNames(declaration)}`;
  throw new Error(`cannot read "${declaration}"`);
}

/** @param {string} text Of a header. */
export function declaredIn(text) {
  const code = text
    .replace(/\/\*.*?\*\/|\/\/[^\n]*|\\\n/gs, ' ')
    .replace(/#ifdef __cplusplus.*?#endif/gs, '');
  // The guard has no value, and the version's is meant to change.
  const macros = [...code.matchAll(/^#define (\S+ +\S.*)$/gm)].map(
    ([, macro]) => `macro ${tidy(macro).replace(/^(ENS_VERSION) .*/, '$1')}`,
  );
  return [...macros, ...split(code.replace(/^#.*$/gm, ''), ';').flatMap(linesOf)];
}

export const HEADERS = readdirSync(source('include/ensemble')).sort();

export const declarationsOf = (header) =>
  declaredIn(readFileSync(source('include/ensemble', header), 'utf8'));

/** The names of the functions that some headers declare, in order. */
export const functionsOf = (headers) =>
  headers
    .flatMap(declarationsOf)
    .flatMap((line) => /^function .*?(\w+)\(/.exec(line)?.[1] ?? [])
    .sort();
