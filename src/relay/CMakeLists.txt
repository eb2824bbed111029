# libwebsockets and SQLite are loaded when first needed, so only their headers are needed.
ensemble_optional(WEBSOCKETS "rooms" HEADER libwebsockets.h)
ensemble_optional(SQLITE "relay" HEADER sqlite3.h)

# Its structs differ between versions, so the file to load is the one that goes with the header.
if(TARGET ensemble_with_WEBSOCKETS)
  find_library(ENSEMBLE_WEBSOCKETS_LIBRARY websockets)
  set(file_name libwebsockets.so)
  if(ENSEMBLE_WEBSOCKETS_LIBRARY)
    file(REAL_PATH ${ENSEMBLE_WEBSOCKETS_LIBRARY} path)
    get_filename_component(file_name ${path} NAME)
  endif()
  target_compile_definitions(ensemble_with_WEBSOCKETS INTERFACE ENS_WEBSOCKETS_FILE="${file_name}")
endif()

if(TARGET ensemble_with_WEBSOCKETS AND TARGET ensemble_with_SQLITE)
  ensemble_library(relay hub.c outbox.c relay.c requests.c rooms.c state.c storage.c
    writes.c)
  target_link_libraries(ensemble_relay PRIVATE ensemble::room_protocol ensemble_with_WEBSOCKETS
    ensemble_with_SQLITE ensemble::shared_library)
else()
  ensemble_library(relay no_relay.c)
endif()
if(TARGET ensemble_with_WEBSOCKETS)
  target_sources(ensemble_relay PRIVATE listener.c)
endif()
target_link_libraries(ensemble_relay PUBLIC ensemble::world)
