// The least that a room server can be: it passes each message on to the others at the same path.
// It parses, checks and stores nothing.
import { WebSocketServer } from 'ws';

/** @type {Map<string | undefined, Set<import('ws').WebSocket>>} */
const rooms = new Map();
const server = new WebSocketServer({ host: '127.0.0.1', port: 0 }, () => {
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  console.log(`listening on 127.0.0.1:${port}`);
});

server.on('connection', (socket, request) => {
  const room = rooms.get(request.url) ?? new Set();
  rooms.set(request.url, room.add(socket));
  socket.on('close', () => room.delete(socket));
  socket.on('error', () => socket.terminate());
  socket.on('message', (message) => {
    for (const other of room) if (other !== socket) other.send(message, { binary: false });
  });
});
