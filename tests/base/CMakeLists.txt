foreach(name base64 containers files math number regex report sha256 text)
  ensemble_test(${name})
endforeach()

ensemble_test(windows_path)
target_sources(test_base_windows_path PRIVATE ${PROJECT_SOURCE_DIR}/src/base/path.c)
target_compile_definitions(test_base_windows_path PRIVATE ENS_WINDOWS_PATHS)
