/* What a registry holds. */
#ifndef ENS_FORMAT_REGISTRY_H
#define ENS_FORMAT_REGISTRY_H

#include "base/map.h"
#include "ensemble/scenario.h"
#include "json/schema.h"

typedef enum ens_table_id {
    ENS_POINT_KINDS = ENS_POINT_KIND,
    ENS_ZONE_KINDS = ENS_ZONE_KIND,
    ENS_LINK_KINDS = ENS_LINK_KIND,
    ENS_FEATURES,
    ENS_ROLES,
    ENS_CHECKS,
    ENS_SYSTEMS,
    ENS_ACTIONS,
    ENS_FACTS,
    ENS_SCENARIOS,
    ENS_TABLE_COUNT
} ens_table_id;

/* What the core itself must know about a feature. */
typedef enum ens_trait {
    ENS_TRAIT_DIRECTION = 1 << 0,  /* x-direction */
    ENS_TRAIT_WORLD_WIDE = 1 << 1, /* x-world-wide */
    ENS_TRAIT_PROVINCE = 1 << 2,   /* x-province */
    ENS_TRAIT_GENERATOR = 1 << 3,
    ENS_TRAIT_SURFACE = 1 << 4 /* it has a height function */
} ens_trait;

/* A check of a preset that is on by default. It reads the content itself, which spares every load
 * and every edit the scene that an ens_check needs. It must not depend on where pieces are. */
struct ens_content;
typedef void ens_content_check(const struct ens_content *content, ens_report *report);

bool ens_register_content_check(ens_registry *registry, const char *name, ens_content_check *check,
                                ens_report *report);

typedef struct ens_entry {
    const char *name;
    const ens_json *json; /* a role, a kind, or the schema of a feature or action, if it has one */
    ens_schema *schema;   /* `json`, compiled */
    ens_behaviour behaviour;
    ens_generator generator;
    ens_height_function height;
    unsigned traits;
    ens_check *check;
    void *check_user;
    ens_content_check *content_check;
    /* Their strings are the registry's own, but for `name`: use the entry's. */
    union {
        ens_system_desc system;
        ens_action_desc action;
        ens_fact_desc fact;
        ens_scenario_desc scenario;
    };
    ens_json_doc *own_text; /* where `json` lies, if the entry owns that */
    bool borrows_schema;
} ens_entry;

typedef struct ens_table {
    ENS_ARRAY(ens_entry) entries; /* in the order of registration */
    ens_map by_name;
} ens_table;

struct ens_registry {
    ens_env env;
    ens_arena names;
    ens_table tables[ENS_TABLE_COUNT];
    size_t version; /* counts its registrations */
};

const ens_entry *ens_registry_find(const ens_registry *registry, ens_table_id table,
                                   const char *name);

bool ens_behaviour_is_set(const ens_behaviour *behaviour);

/* Registers a feature, role or kind from a member of a document that outlives the registry. */
bool ens_registry_add_member(ens_registry *registry, ens_table_id table, ens_json_doc *doc,
                             const ens_json *member, ens_report *report);

/* An action with a schema and no callback. False if memory runs out. */
bool ens_registry_declare_action(ens_registry *registry, const char *name, const char *schema);

/* Lays the entries of `from`, which must outlive `registry`, over its own. False: out of memory. */
bool ens_registry_borrow(ens_registry *registry, const ens_registry *from);

#endif
