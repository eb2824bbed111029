ensemble_library(world
  assets.c attachment.c chunk.c components.c descriptor.c environment.c feed.c hierarchy.c host.c
  lamp_body.c land.c land_view.c names.c primitives.c quadtree.c store.c table.c transaction.c world.c)
target_link_libraries(ensemble_world PUBLIC ensemble::kit)
