add_library(test_recorder STATIC recorder.c)
ensemble_configure(test_recorder)
target_link_libraries(test_recorder PUBLIC test_support)

ensemble_test(features test_recorder)
ensemble_test(level test_recorder)
ensemble_test(rebuild test_recorder)
ensemble_test(space test_recorder)
ensemble_test(placement)
