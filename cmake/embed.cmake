# Run with -P. Writes each of FILES into OUTPUT as an array of its bytes and a NUL, named after it:
# sky.frag.glsl becomes sky_frag_glsl. With NAME, the one array has that name.
set(source "")
foreach(file IN LISTS FILES)
  get_filename_component(name ${file} NAME)
  string(MAKE_C_IDENTIFIER ${name} name)
  if(NAME)
    set(name ${NAME})
  endif()
  file(READ ${file} bytes HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
  string(APPEND source "static const char ${name}[] = {${bytes}0};\n")
endforeach()
file(WRITE ${OUTPUT} "${source}")
