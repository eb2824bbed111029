// The room protocol, found by a visit to a real relay in which every message and member occurs.
import { startRelay, tags } from '../e2e/relay.mjs';
import { assert } from '../e2e/support.mjs';
import { shapeOf } from './shapes.mjs';

/** Their keys are ids, and the components in them are held by `world.manifest`. */
const OPAQUE = ['changes', 'state'];

const linesOf = (sender, { type, ...members }) => [
  `protocol: ${sender} sends ${type}`,
  ...shapeOf(members, OPAQUE).map((line) => `protocol: ${sender} sends ${type}: ${line}`),
];

/** Each message that a client sends here has an answer that shows that it was understood. */
async function visit(join) {
  const ana = await join({ name: 'Ana' });
  const ben = await join({});
  await ana.next('joined');
  ben.move(1);
  await ana.next('changes');

  ben.send({ type: 'request', id: 1, entity: 'door' });
  const { ticket } = await ana.next('request');
  assert.equal(await ana.write({ door: tags('open') }, { settles: ticket }), 'ack');
  await ben.next('done');
  assert.equal(await ben.write({ door: tags() }), 'not-allowed');
  ben.send({ type: 'request', id: 2, entity: 'nothing' });
  await ben.next('refused');
  ben.send({ type: 'ping' });
  await ben.next('pong');

  const again = await join({ secret: ana.welcome.secret });
  assert.equal(again.id, ana.id);
  assert.equal(await ana.lastWord(), 'replaced');
  await ben.next('left');
  await ben.next('host');
}

export async function protocolLines(folder, context) {
  const relay = await startRelay(folder, context, ['--token', 'sesame']);
  const lines = [];
  await visit((hello) => {
    const client = relay.connect();
    const send = client.send.bind(client);
    client.send = (message) => {
      lines.push(...linesOf('a client', message));
      if (message.protocol) lines.push(`protocol: version ${message.protocol}`);
      send(message);
    };
    client.socket.on('message', (text) => lines.push(...linesOf('the relay', JSON.parse(text))));
    return client.join({ token: 'sesame', ...hello });
  });
  for (const path of ['/healthz', '/rooms/NAME']) {
    const { status } = await fetch(`http://${relay.at}${path}`);
    lines.push(`protocol: GET ${path} gives ${status}`);
  }
  return lines.sort();
}
