// The shape of a JSON value, as a line for each member.

const typeOf = (value) => (value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value);

/** What lies inside a member that `opaque` names is left out: it is the user's, or is elsewhere. */
export function shapeOf(whole, opaque = []) {
  const lines = new Set();
  function visit(value, path) {
    if (Array.isArray(value)) {
      for (const item of value) add(item, `${path}[]`, false);
    } else if (typeOf(value) === 'object') {
      for (const key in value) add(value[key], `${path}.${key}`, opaque.includes(key));
    }
  }
  function add(value, path, isOpaque) {
    lines.add(`${path} is ${typeOf(value)}`);
    if (!isOpaque) visit(value, path);
  }
  visit(whole, '');
  return [...lines];
}
