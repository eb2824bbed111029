/* What the page's scripts do for the program: see web/lib/program.js. A string that one of these
 * gives is for free(). */
#ifndef ENS_PLATFORM_PAGE_IMPORTS_H
#define ENS_PLATFORM_PAGE_IMPORTS_H

#include "ensemble/ui.h"

/* `facts` gets the kind, the size and the version. `names` gets them with a slash after each. */
ens_file_status ens_js_file_info(const char *path, double facts[3]);
ens_file_status ens_js_file_read(const char *path, void *bytes, size_t size);
ens_file_status ens_js_file_list(const char *folder, char **names);
ens_file_status ens_js_file_write(const char *path, const void *bytes, size_t size);
ens_file_status ens_js_file_resolve(const char *path, char *resolved, size_t capacity);

/* A pattern is a number from 1 on. */
int ens_js_regex_compile(const char *source, char *why, size_t why_capacity);
bool ens_js_regex_match(int pattern, const char *text);
void ens_js_regex_release(int pattern);

char *ens_js_get_clipboard(void);
void ens_js_set_clipboard(const char *text);
void ens_js_watch(const char *paths_json);
void ens_js_remote(const char *path, const char *url);
void ens_js_tell(const char *problems_json);
void ens_js_grant(bool drew, bool redraw, bool quit, double wake_in, const char *title,
                  ens_cursor cursor, bool is_typing, float caret_x, float caret_y);

#endif
