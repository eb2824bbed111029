# The relay needs the protocol, and nothing else of a client.
ensemble_library(room_protocol protocol.c)
target_link_libraries(ensemble_room_protocol PUBLIC ensemble::world)
