add_library(test_ui_driver STATIC driver.c raster.c)
ensemble_configure(test_ui_driver)
target_link_libraries(test_ui_driver PUBLIC ensemble::ui test_support)
ensemble_optional(TEST_PNG "pictures of widgets in tests" HEADER stb/stb_image_write.h)
if(TARGET ensemble_with_TEST_PNG)
  target_link_libraries(test_ui_driver PRIVATE ensemble_with_TEST_PNG)
  # stb_image_write shifts signed numbers out of range.
  set_source_files_properties(raster.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=shift)
endif()
