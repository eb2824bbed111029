foreach(name edit layout reader schema writer)
  ensemble_test(${name})
  target_sources(test_json_${name} PRIVATE texts.c)
endforeach()
