// An Emscripten library. It passes each function of src/platform/page/imports.h on to the
// member of `Module.imports` that has the rest of its name: see ../lib/program.js.
/* global mergeInto, LibraryManager */

const imported = [
  'file_info', 'file_read', 'file_list', 'file_write', 'file_resolve',
  'regex_compile', 'regex_match', 'regex_release',
  'get_clipboard', 'set_clipboard', 'watch', 'remote', 'tell', 'grant',
  'has_decoder', 'meshopt', 'has_image', 'image', 'strtod',
  'draco_decode', 'draco_free', 'draco_indices', 'draco_attribute',
  'socket_open', 'socket_send', 'socket_poll', 'socket_close', 'hud',
];

for (const name of imported) {
  const forward = `function () { return Module.imports.${name}.apply(null, arguments); }`;
  mergeInto(LibraryManager.library, { [`ens_js_${name}`]: forward });
}
