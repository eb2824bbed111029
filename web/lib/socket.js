/** The imports of web/wasm/socket.h: one WebSocket at a time, whose news wait to be polled. */

/** As ens_transport_event_kind. */
const News = Object.freeze({ idle: 0, opened: 1, message: 2, closed: 3, failed: 4 });

/**
 * @param {import('./program.js').Program} program
 * @param {() => void} onNews
 * @returns {import('./program.js').Imports}
 */
export function socketImports(program, onNews) {
  /** @type {WebSocket | undefined} */
  let socket;
  /** Each socket has its own, so a closed one tells nobody. @type {[number, string][]} */
  let inbox = [];
  let lent = 0;
  const encoder = new TextEncoder();

  return {
    socket_open(url) {
      const own = (inbox = /** @type {typeof inbox} */ ([]));
      const tell = (/** @type {number} */ kind, text = '') => {
        own.push([kind, text]);
        onNews();
      };
      try {
        socket = new WebSocket(program.text(url));
      } catch (error) {
        own.push([News.failed, /** @type {Error} */ (error).message]);
        return;
      }
      socket.onopen = () => tell(News.opened);
      socket.onmessage = ({ data }) => tell(News.message, typeof data === 'string' ? data : '');
      // A browser does not say why a connection failed.
      socket.onclose = ({ reason }) =>
        tell(News.closed, reason || 'there is no connection to the relay');
    },
    socket_send(text, size) {
      const bytes = program.module.HEAPU8.subarray(text, text + size);
      if (socket?.readyState === WebSocket.OPEN) socket.send(new TextDecoder().decode(bytes));
    },
    socket_poll(textAddress, sizeAddress) {
      const [kind, text] = inbox.shift() ?? [News.idle, ''];
      if (kind === News.idle) return kind;
      const bytes = encoder.encode(text);
      program.free(lent);
      lent = program.keep(bytes);
      program.module.HEAPU32[textAddress / 4] = lent;
      program.module.HEAPU32[sizeAddress / 4] = bytes.length;
      return kind;
    },
    socket_close() {
      socket?.close();
      socket = undefined;
      inbox = [];
    },
  };
}
