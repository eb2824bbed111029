// `ensemble manual`. Real shells and man try what it writes in tests/package.
import { commandsOf } from '../api/commands.mjs';
import { PROGRAM, assert, check } from './support.mjs';

// One at the top, and one of a group.
const commands = [['render'], ['world', 'raycast']].flatMap((words) => commandsOf(PROGRAM, words));

/** What bash would offer after each of these lines. */
async function offersAfter(folder, lines) {
  await folder.run(['manual', '--for', 'bash', '-o', 'ensemble.bash']);
  const script = `source ensemble.bash
    compopt() { :; }
    for line; do
      read -ra COMP_WORDS <<< "ensemble $line"
      [[ $line == *' ' ]] && COMP_WORDS+=('')
      COMP_CWORD=$((\${#COMP_WORDS[@]} - 1))
      _ensemble
      echo "\${COMPREPLY[*]}"
    done`;
  const { stdout } = await folder.exec('bash', ['-c', script, 'bash', ...lines]);
  return stdout.split('\n').slice(0, -1);
}

check('bash offers the flags that --help lists', async (folder) => {
  assert.deepEqual(
    await offersAfter(
      folder,
      commands.map(({ name }) => `${name} -`),
    ),
    commands.map(({ flags }) => flags.map(({ name }) => name).join(' ')),
  );
});

check('the choices that a shell offers are those that the command takes', async (folder) => {
  const calls = [
    'edit --panels',
    'manual --for',
    'render a.json -o a.png --view',
    'schema --kind',
    'schema --preset',
    'world transforms a.json --limits',
  ];
  const offers = await offersAfter(
    folder,
    calls.map((call) => `${call} `),
  );
  for (const [index, call] of calls.entries()) {
    const { stdout, stderr } = await folder.run([...call.split(' '), 'nonsense'], 2);
    const [, taken] = /must be (.*), not/.exec(stdout + stderr);
    assert.deepEqual(offers[index].split(' ').sort(), taken.split(/, | or /).sort());
  }
});

check('the man page, zsh and fish have the commands', async (folder) => {
  const forms = {
    man: (name) => `\n.SS ensemble ${name.replaceAll('-', '\\-')}`,
    zsh: (name) => `\n'${name} '*)\n`,
    fish: (name) => ` "${name} *"' -l help `,
  };
  for (const [reader, form] of Object.entries(forms)) {
    const { stdout } = await folder.run(['manual', '--for', reader]);
    for (const { name } of commands) assert.ok(stdout.includes(form(name)), `${reader}: ${name}`);
  }
});
