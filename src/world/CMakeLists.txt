ensemble_library(world
  assets.c attachment.c components.c descriptor.c environment.c feed.c hierarchy.c host.c names.c
  primitives.c store.c table.c transaction.c world.c)
target_link_libraries(ensemble_world PUBLIC ensemble::kit)
