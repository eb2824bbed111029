ensemble_library(ui theme.c)
target_link_libraries(ensemble_ui PUBLIC ensemble::core)
