// The commands and their flags, as --help shows them.
import { execFileSync } from 'node:child_process';

const section = (help, heading) => help.split(`\n${heading}:\n`)[1]?.split('\n\n')[0] ?? '';

/** @returns {{name: string, operands: string, flags: {name: string, value?: string}[]}[]} */
export function commandsOf(program, words = []) {
  const help = execFileSync(program, [...words, '--help'], { encoding: 'utf8' });
  const below = [...section(help, 'Commands').matchAll(/^ {2}(\S+)/gm)];
  if (below.length > 0) return below.flatMap(([, word]) => commandsOf(program, [...words, word]));
  const name = words.join(' ');
  const usage = help.slice(`Usage: ensemble ${name}`.length, help.indexOf(' [options]'));
  const flags = [...section(help, 'Options').matchAll(/^ {2}(-\S+) (\S+)?/gm)];
  return [
    {
      name,
      operands: usage.trim(),
      flags: flags.map(([, flag, value]) => ({ name: flag, value })),
    },
  ];
}
