ensemble_test(models ensemble::starter ensemble::kit)
target_compile_definitions(test_starter_models PRIVATE
  STARTER_FOLDER="${PROJECT_BINARY_DIR}/starter")
