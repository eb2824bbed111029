ensemble_library(physics bvh.c bvh_avx2.c mesh_shape.c shape.c solids.c wide_bvh.c)
target_sources(ensemble_physics PRIVATE collide/bodies.c collide/capsule.c collide/collision.c
  collide/hulls.c collide/land.c collide/queries.c collide/stillness.c)
target_link_libraries(ensemble_physics PUBLIC ensemble::world)
target_sources(ensemble_physics PRIVATE footing.c sim/recording.c)
target_sources(ensemble_physics PRIVATE character/character.c character/mover.c character/planes.c
               character/rest.c character/room.c character/stride.c)
target_sources(ensemble_physics PRIVATE sim/checkpoint.c sim/difference.c sim/facts.c sim/movers.c
  sim/people.c sim/regions.c sim/sim.c sim/travel.c sim/use.c)

# ODE is loaded when it is first needed, so only its header is needed here.
ensemble_optional(ODE "settling in the editor" HEADER ode/ode.h)
if(TARGET ensemble_with_ODE)
  target_sources(ensemble_physics PRIVATE settle.c)
  target_link_libraries(ensemble_physics PRIVATE ensemble_with_ODE ensemble::shared_library)
else()
  target_sources(ensemble_physics PRIVATE settle_without_ode.c)
endif()
