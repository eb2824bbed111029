/* The settings that name files: those that their schema marks x-file, at any depth. */
#ifndef ENS_FORMAT_FILE_SETTINGS_H
#define ENS_FORMAT_FILE_SETTINGS_H

#include "format/content.h"

/* Gives what to write in place of a file that exists, or NULL to leave it as it is. */
typedef const char *ens_file_renamer(void *user, const char *path);

/* One feature of a piece, with each of its files renamed. Its members keep their order. If the
 * arena fails, this gives `settings`. */
const ens_json *ens_rename_files(ens_arena *arena, const ens_content *content,
                                 const ens_content_piece *piece, const ens_json *settings,
                                 ens_file_renamer *rename, void *user);

#endif
