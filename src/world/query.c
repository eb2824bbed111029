/* Finding entities: by what they have, and by what has changed. */
#include "base/text.h"
#include "world/state.h"

/* Keeps the matches with the lowest ids, as a heap whose top is the highest of them. */
typedef struct search {
    const ens_store *store;
    const ens_entity_query *query;
    const char *parent_id;
    ens_entity *found;
    size_t capacity, count;
} search;

static bool has_tag(const ens_store *store, ens_entity entity, const char *tag) {
    ens_tags tags = {0};
    ens_store_get(store, entity, ENS_TAGS, &tags);
    for (size_t i = 0; i < tags.tags.count; i++) {
        if (ens_same(((const char *const *)tags.tags.items)[i], tag)) return true;
    }
    return false;
}

static bool matches(const search *s, ens_entity entity) {
    const ens_entity_query *query = s->query;
    for (size_t i = 0; i < ENS_COUNT(query->with); i++) {
        if (query->with[i] && !ens_store_get(s->store, entity, query->with[i], NULL)) return false;
        if (ens_store_get(s->store, entity, query->without[i], NULL)) return false;
    }
    ens_place_membership member = {0};
    ens_parent parent = {0};
    if (query->place) ens_store_get(s->store, entity, ENS_PLACE_MEMBERSHIP, &member);
    if (s->parent_id) ens_store_get(s->store, entity, ENS_PARENT, &parent);
    return ens_same(member.place_id, query->place) && ens_same(parent.parent_id, s->parent_id) &&
           (!query->tag || has_tag(s->store, entity, query->tag));
}

static bool comes_before(const search *s, ens_entity a, ens_entity b) {
    const ens_entity_slot *slots = s->store->slots.items;
    return ens_compare_ids(slots[a.slot].id, slots[b.slot].id) < 0;
}

static void replace_top(const search *s, size_t size, ens_entity entity) {
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < size; at = child) {
        if (child + 1 < size && comes_before(s, s->found[child], s->found[child + 1])) child++;
        if (!comes_before(s, entity, s->found[child])) break;
        s->found[at] = s->found[child];
    }
    s->found[at] = entity;
}

static void consider(search *s, uint32_t slot) {
    ens_entity entity = ens_store_at(s->store, slot);
    if (!entity.slot || !matches(s, entity)) return;
    size_t at = s->count++;
    if (at < s->capacity) {
        for (; at > 0 && comes_before(s, s->found[(at - 1) / 2], entity); at = (at - 1) / 2) {
            s->found[at] = s->found[(at - 1) / 2];
        }
        s->found[at] = entity;
    } else if (s->capacity > 0 && comes_before(s, entity, s->found[0])) {
        replace_top(s, s->capacity, entity);
    }
}

static void sort_found(const search *s) {
    for (size_t size = s->count < s->capacity ? s->count : s->capacity; size-- > 1;) {
        ens_entity last = s->found[size];
        s->found[size] = s->found[0];
        replace_top(s, size, last);
    }
}

/* NULL if the query wants no component. One that does not exist has the empty table. */
static const ens_dense_table *rarest_table(const search *s) {
    const ens_entity_query *query = s->query;
    const ens_component wanted[] = {
        query->with[0],
        query->with[1],
        query->with[2],
        query->with[3],
        query->tag ? ENS_TAGS : ENS_NO_COMPONENT,
        query->place ? ENS_PLACE_MEMBERSHIP : ENS_NO_COMPONENT,
        s->parent_id ? ENS_PARENT : ENS_NO_COMPONENT,
    };
    const ens_dense_table *tables = s->store->tables.items, *rarest = NULL;
    for (size_t i = 0; i < ENS_COUNT(wanted); i++) {
        if (wanted[i] >= s->store->tables.count) return &tables[ENS_NO_COMPONENT];
        const ens_dense_table *table = &tables[wanted[i]];
        if (wanted[i] && (!rarest || table->slots.count < rarest->slots.count)) rarest = table;
    }
    return rarest;
}

size_t ens_find_entities(const ens_world *world, const ens_entity_query *query, ens_entity *found,
                         size_t capacity) {
    static const ens_entity_query everything = {0};
    if (!world) return 0;
    if (!query) query = &everything;
    search s = {&world->store, query, ens_entity_id(world, query->parent), found, capacity, 0};
    if (query->parent.slot && !s.parent_id) return 0;

    const ens_hierarchy_node *parent = ens_hierarchy_at(&world->hierarchy, query->parent.slot);
    const ens_dense_table *table = rarest_table(&s);
    if (parent) {
        const ens_hierarchy_node *nodes = world->hierarchy.nodes.items;
        for (uint32_t at = parent->first_child; at; at = nodes[at].next_sibling) consider(&s, at);
    } else if (table) {
        for (size_t row = 0; row < table->slots.count; row++) consider(&s, table->slots.items[row]);
    } else {
        for (uint32_t slot = 1; slot < world->store.slots.count; slot++) consider(&s, slot);
    }
    sort_found(&s);
    return s.count;
}

/* ---- Changes ---- */

/* The slot with the earliest change that the cursor has not reached, or 0. */
static uint32_t first_unread(const ens_store *store, const ens_change_cursor *cursor) {
    const ens_entity_slot *slots = store->slots.items;
    if (cursor->slot && cursor->slot < store->slots.count &&
        slots[cursor->slot].revision == cursor->reached) {
        return slots[cursor->slot].newer;
    }
    uint32_t first = 0;
    for (uint32_t slot = 0; (slot = ens_store_next_change(store, cursor->reached, slot));) {
        first = slot;
    }
    return first;
}

static bool is_followed(const ens_store *store, const ens_change_cursor *cursor, uint32_t slot) {
    if (cursor->component == ENS_NO_COMPONENT) return true;
    if (cursor->component >= store->tables.count) return false;
    const ens_dense_table *table = &store->tables.items[cursor->component];
    return slot < table->revisions.count && table->revisions.items[slot] > cursor->since;
}

/* A slot lies in the ring by its last change of any kind, so a component's older change can lie
 * beyond `reached`. That is why `since` moves on only when the cursor has come to the end. */
size_t ens_read_changes(const ens_world *world, ens_change_cursor *cursor, ens_entity *found,
                        size_t capacity) {
    if (!world) return 0;
    const ens_store *store = &world->store;
    size_t count = 0;
    uint32_t slot = first_unread(store, cursor);
    for (; slot && count < capacity; slot = store->slots.items[slot].newer) {
        const ens_entity_slot *changed = &store->slots.items[slot];
        cursor->slot = slot;
        cursor->reached = changed->revision;
        if (!is_followed(store, cursor, slot)) continue;
        found[count++] = (ens_entity){slot, changed->generation - (changed->alive ? 0 : 1)};
    }
    if (!slot) cursor->since = cursor->reached;
    return count;
}
