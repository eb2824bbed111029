/* How every program of the package loads a level: from the page's files, with the presets that the
 * command has. The page gives its options as JSON:
 *
 *     {"path": "/level.json", "project": "/p.json", "libraries": {"town": "/kits/town"},
 *      "presets": ["combat"]}
 */
#ifndef WEB_LOADING_H
#define WEB_LOADING_H

#include "json/document.h"
#include "platform/page/page.h"

/* `desc` lasts as long as `options`. */
typedef struct web_loading {
    ens_json_doc *options;
    ens_load_desc desc;
} web_loading;

/* False after a problem. Free its `options` either way. */
bool web_read_options(const char *json, web_loading *loading, ens_report *report);

/* Tells the page of each https library that is not here yet. */
void web_ask_for_libraries(const ens_level *level);

/* Loads it and builds it, only so that the page learns which files that takes. */
ENS_EXPORTED void web_try_level(const char *json);

#endif
