target_sources(ensemble_core PRIVATE document.c merge.c place.c pointer.c reader.c syntax.c)

target_sources(ensemble_core PRIVATE value.c writer.c)

target_sources(ensemble_core PRIVATE schema_compile.c schema_explain.c schema_validate.c)

target_sources(ensemble_core PRIVATE edit.c edit_plan.c layout.c)
