# The relay needs the protocol, and nothing else of a client.
ensemble_library(room_protocol protocol.c)
target_link_libraries(ensemble_room_protocol PUBLIC ensemble::world)

ensemble_library(room ease.c follow.c ledger.c members.c messages.c player.c publish.c
  room.c rules.c trail.c uplink.c)
target_link_libraries(ensemble_room PUBLIC ensemble::physics PRIVATE ensemble::room_protocol)
