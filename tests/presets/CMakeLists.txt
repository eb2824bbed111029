ensemble_test(scene ensemble::preset_scene test_world_stage)
ensemble_test(interactive ensemble::preset_interactive test_world_stage)
ensemble_test(lifetime ensemble::preset_scene ensemble::preset_interactive test_world_stage)
