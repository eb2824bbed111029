ensemble_test(vocab ensemble::vocab_scene ensemble::vocab_interactive ensemble::vocab_combat)

add_library(test_vocab_generated STATIC generated.c)
ensemble_configure(test_vocab_generated)
target_link_libraries(test_vocab_generated PUBLIC ensemble::vocab_scene test_support)

ensemble_test(terrain test_vocab_generated)
ensemble_test(tiles test_vocab_generated)
ensemble_test(scatter test_vocab_generated)
