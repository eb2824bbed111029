ensemble_library(world
  assets.c attachment.c backdrop.c catalog.c chunk.c components.c definitions.c descriptor.c
  descriptor_json.c environment.c feed.c hierarchy.c host.c invariants.c lamp_body.c land.c
  land_view.c names.c places.c primitives.c quadtree.c query.c reparent.c shapes.c snapshot.c
  store.c table.c transaction.c value_json.c world.c live/entities.c live/features.c live/journal.c
  live/live.c live/mechanisms.c live/parts.c live/place_level.c pack/cargo.c pack/export_glb.c
  pack/objects.c pack/pack.c pack/remainder.c)
include(document/document.cmake)
target_link_libraries(ensemble_world PUBLIC ensemble::kit)
