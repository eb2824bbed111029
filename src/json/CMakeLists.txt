target_sources(ensemble_core PRIVATE
  document.c edit.c edit_plan.c graft.c index.c layout.c merge.c place.c pointer.c problems.c
  reader.c schema_compile.c schema_explain.c schema_validate.c syntax.c value.c writer.c)
target_sources(ensemble_core PRIVATE proposal.c entries.c)
