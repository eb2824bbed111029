target_sources(ensemble_core PRIVATE
  batches.c binding.c hold.c index.c level.c lookup.c markers.c plan.c rebuild.c run.c run_actors.c
  run_facts.c run_places.c run_steps.c scenario_list.c scene.c scene_json.c systems.c)
