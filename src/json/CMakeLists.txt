target_sources(ensemble_core PRIVATE document.c place.c pointer.c reader.c syntax.c)

target_sources(ensemble_core PRIVATE value.c writer.c)
