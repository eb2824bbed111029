#include "vocab/scene/area.h"

#include <math.h>

typedef struct sweep_event {
    int64_t z;
    size_t from, to; /* stretches */
    int change;      /* 1 where a rectangle begins, -1 where it ends */
} sweep_event;

typedef struct sweep_node {
    int64_t west, width;
    int64_t layers;  /* the rectangles that cover all of it, but not all of its parent */
    int64_t covered; /* its cells that it, or a node below it, has a layer on */
} sweep_node;

static int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t most(int64_t a, int64_t b) {
    return a > b ? a : b;
}

ens_rect ens_rect_overlap(ens_rect a, ens_rect b) {
    return (ens_rect){most(a.west, b.west), most(a.north, b.north), least(a.east, b.east),
                      least(a.south, b.south)};
}

ens_rect ens_rect_grow(ens_rect rect, int64_t cells) {
    return (ens_rect){rect.west - cells, rect.north - cells, rect.east + cells, rect.south + cells};
}

ens_rect ens_rects_bounds(const ens_rects *rects) {
    ens_rect bounds = rects->count ? rects->items[0] : (ens_rect){0};
    for (size_t i = 1; i < rects->count; i++) {
        ens_rect rect = rects->items[i];
        bounds = (ens_rect){least(bounds.west, rect.west), least(bounds.north, rect.north),
                            most(bounds.east, rect.east), most(bounds.south, rect.south)};
    }
    return bounds;
}

ens_rect ens_rect_of(const ens_json *value) {
    int64_t numbers[4];
    for (size_t i = 0; i < 4; i++) {
        numbers[i] = (int64_t)fmin(ens_as_number(ens_json_at(value, i), 0), 1e12);
    }
    return (ens_rect){numbers[0], numbers[1], numbers[0] + numbers[2], numbers[1] + numbers[3]};
}

static int compare_columns(const void *a, const void *b) {
    int64_t first = *(const int64_t *)a;
    int64_t second = *(const int64_t *)b;
    return (first > second) - (first < second);
}

static int compare_events(const void *a, const void *b) {
    return compare_columns(&((const sweep_event *)a)->z, &((const sweep_event *)b)->z);
}

/* The last column at or before `x`. */
static size_t stretch_of(const ens_sweep *sweep, int64_t x) {
    size_t low = 0;
    for (size_t high = sweep->column_count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        if (sweep->columns[middle] <= x) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

static void list_columns(ens_sweep *sweep, const ens_rects *rects) {
    int64_t *columns = sweep->columns;
    for (size_t i = 0; i < rects->count; i++) {
        columns[2 * i] = rects->items[i].west;
        columns[2 * i + 1] = rects->items[i].east;
    }
    ens_sort(columns, 2 * rects->count, sizeof *columns, compare_columns);
    for (size_t i = 0; i < 2 * rects->count; i++) {
        bool is_new = i == 0 || columns[i] != columns[sweep->column_count - 1];
        if (is_new) columns[sweep->column_count++] = columns[i];
    }
}

static void list_events(ens_sweep *sweep, const ens_rects *rects) {
    for (size_t i = 0; i < rects->count; i++) {
        ens_rect rect = rects->items[i];
        size_t from = stretch_of(sweep, rect.west);
        size_t to = stretch_of(sweep, rect.east);
        sweep->events[sweep->event_count++] = (sweep_event){rect.north, from, to, 1};
        sweep->events[sweep->event_count++] = (sweep_event){rect.south, from, to, -1};
    }
    ens_sort(sweep->events, sweep->event_count, sizeof *sweep->events, compare_events);
}

bool ens_sweep_start(ens_sweep *sweep, const ens_rects *rects, const ens_allocator *scratch) {
    *sweep = (ens_sweep){.first_leaf = 1};
    if (rects->count == 0) return true;
    sweep->columns = ens_alloc(scratch, 2 * rects->count, sizeof *sweep->columns);
    sweep->events = ens_alloc(scratch, 2 * rects->count, sizeof *sweep->events);
    if (!sweep->columns || !sweep->events) return false;
    list_columns(sweep, rects);
    list_events(sweep, rects);

    while (sweep->first_leaf < sweep->column_count - 1) sweep->first_leaf *= 2;
    sweep_node *nodes = ens_alloc_zeroed(scratch, 2 * sweep->first_leaf, sizeof *nodes);
    if (!nodes) return false;
    for (size_t i = 0; i + 1 < sweep->column_count; i++) {
        nodes[sweep->first_leaf + i].west = sweep->columns[i];
        nodes[sweep->first_leaf + i].width = sweep->columns[i + 1] - sweep->columns[i];
    }
    for (size_t i = sweep->first_leaf - 1; i > 0; i--) {
        nodes[i].west = nodes[2 * i].west;
        nodes[i].width = nodes[2 * i].width + nodes[2 * i + 1].width;
    }
    sweep->nodes = nodes;
    return true;
}

static void add_layers(ens_sweep *sweep, size_t index, int change) {
    sweep_node *node = &sweep->nodes[index];
    node->layers += change;
    if (node->layers > 0) {
        node->covered = node->width;
    } else if (index >= sweep->first_leaf) {
        node->covered = 0;
    } else {
        node->covered = sweep->nodes[2 * index].covered + sweep->nodes[2 * index + 1].covered;
    }
}

static void apply_event(ens_sweep *sweep, const sweep_event *event) {
    size_t first = sweep->first_leaf + event->from;
    size_t last = sweep->first_leaf + event->to - 1;
    for (size_t low = first, high = last + 1; low < high; low /= 2, high /= 2) {
        if (low % 2) add_layers(sweep, low++, event->change);
        if (high % 2) add_layers(sweep, --high, event->change);
    }
    for (first /= 2, last /= 2; first > 0; first /= 2, last /= 2) {
        add_layers(sweep, first, 0);
        add_layers(sweep, last, 0);
    }
}

void ens_sweep_to(ens_sweep *sweep, int64_t z) {
    while (sweep->next_event < sweep->event_count && sweep->events[sweep->next_event].z <= z) {
        apply_event(sweep, &sweep->events[sweep->next_event++]);
    }
}

double ens_sweep_count(ens_sweep *sweep) {
    double count = 0;
    for (size_t i = 0; i < sweep->event_count; i++) {
        int64_t rows = i > 0 ? sweep->events[i].z - sweep->events[i - 1].z : 0;
        count += (double)rows * (double)sweep->nodes[1].covered;
        apply_event(sweep, &sweep->events[i]);
    }
    return count;
}

int64_t ens_sweep_next_row(ens_sweep *sweep, int64_t z) {
    ens_sweep_to(sweep, z);
    if (sweep->next_event == sweep->event_count) return ENS_NO_CELL;
    if (sweep->nodes[1].covered == 0) {
        z = sweep->events[sweep->next_event].z;
        ens_sweep_to(sweep, z);
    }
    return z;
}

int64_t ens_sweep_next_cell(const ens_sweep *sweep, int64_t x) {
    if (!sweep->nodes || x >= sweep->columns[sweep->column_count - 1]) return ENS_NO_CELL;
    const sweep_node *nodes = sweep->nodes;
    x = most(x, sweep->columns[0]);

    size_t nearest = 0; /* the first node to the east with a cell in it */
    for (size_t at = sweep->first_leaf + stretch_of(sweep, x); at > 0; at /= 2) {
        if (nodes[at].layers > 0) return x;
        if (!nearest && at % 2 == 0 && nodes[at + 1].covered > 0) nearest = at + 1;
    }
    if (!nearest) return ENS_NO_CELL;
    while (nodes[nearest].layers == 0) {
        nearest = nodes[2 * nearest].covered > 0 ? 2 * nearest : 2 * nearest + 1;
    }
    return nodes[nearest].west;
}
