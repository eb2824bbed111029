ensemble_test(outlook ensemble::preset_scene test_world_stage)
target_sources(test_cli_outlook PRIVATE ${PROJECT_SOURCE_DIR}/src/cli/outlook.c)
