# Run with -P. Finds the functions that HEADERS declare. OUTPUT.map is a version script that exports
# them alone, and OUTPUT.flags has the linker take each one from the static libraries.
set(map "{\n  global:\n")
set(flags "")
foreach(header IN LISTS HEADERS)
  file(READ ${header} text)
  # A declaration starts its line, as no comment or field does.
  string(REGEX MATCHALL "\n([a-z][a-z0-9_ ]*[ *]+)?ens_[a-z0-9_]+\\(" declarations "${text}")
  list(FILTER declarations EXCLUDE REGEX "^\ntypedef ")
  foreach(declaration IN LISTS declarations)
    string(REGEX REPLACE ".*[\n *]([a-z0-9_]+)\\($" "\\1" name "${declaration}")
    string(APPEND map "    ${name};\n")
    string(APPEND flags "--undefined=${name}\n")
  endforeach()
endforeach()
file(WRITE ${OUTPUT}.map "${map}  local: *;\n};\n")
file(WRITE ${OUTPUT}.flags "${flags}")
