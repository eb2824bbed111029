file(GLOB scripts CONFIGURE_DEPENDS *.test.mjs)
foreach(script ${scripts})
  ensemble_node_test(${script})
endforeach()
