// An Emscripten library. It passes each function of src/platform/page/imports.h on to the
// member of `Module.imports` that has the rest of its name: see ../lib/program.js.
/* global mergeInto, LibraryManager */

const imported = [
  'file_info', 'file_read', 'file_list', 'file_write', 'file_resolve',
  'regex_compile', 'regex_match', 'regex_release',
  'get_clipboard', 'set_clipboard', 'watch', 'remote', 'tell', 'grant',
];

for (const name of imported) {
  const forward = `function () { return Module.imports.${name}.apply(null, arguments); }`;
  mergeInto(LibraryManager.library, { [`ens_js_${name}`]: forward });
}
