# libwebsockets and SQLite are loaded when first needed, so only their headers are needed.
ensemble_optional(WEBSOCKETS "rooms" HEADER libwebsockets.h)
ensemble_optional(SQLITE "the relay" HEADER sqlite3.h)
