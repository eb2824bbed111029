target_sources(ensemble_core PRIVATE
  batches.c binding.c hold.c index.c level.c lookup.c markers.c plan.c rebuild.c scene.c
  scene_json.c)
