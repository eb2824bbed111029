ensemble_test(vocab ensemble::vocab_scene ensemble::vocab_interactive ensemble::vocab_combat)
