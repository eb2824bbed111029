/* How far a level that rests on the ground or on water reaches below its origin. */
#include "format/placement.h"

#include "base/math.h"
#include "base/number.h"

static const double DEEPEST_UNREMARKED = -1;

static bool rests_on_something(const ens_content *content) {
    ens_placement_mode mode = content->placement.mode;
    return mode == ENS_PLACE_GROUND || mode == ENS_PLACE_SURFACE;
}

double ens_piece_depth(const ens_content *content, uint32_t index) {
    return ens_piece_bounds(content, &content->pieces[index]).min.y * content->scale -
           content->placement.site.y;
}

void ens_offer_lowest_piece(ens_content *content, uint32_t index) {
    if (!rests_on_something(content) || index >= content->preview_start ||
        !content->pieces[index].is_built)
        return;
    ens_lowest_piece *lowest = &content->lowest;
    double y = ens_piece_depth(content, index);
    bool wins_tie = y == lowest->y && lowest->index != ENS_NONE && index < lowest->index;
    if (y < lowest->y || wins_tie) *lowest = (ens_lowest_piece){index, y};
}

void ens_find_lowest_piece(ens_content *content) {
    content->lowest = (ens_lowest_piece){ENS_NONE, DEEPEST_UNREMARKED};
    if (!rests_on_something(content)) return;
    for (size_t i = 0; i < content->built_count; i++)
        ens_offer_lowest_piece(content, content->built[i]);
}

void ens_warn_of_depth(const ens_content *content, ens_report *report) {
    if (content->lowest.index == ENS_NONE) return;
    ens_instance_report(
        content->top, report, (ens_json_fault){ENS_WARNING, "below-origin", .below = "/placement"},
        "the origin rests on the %s, but \"%s\" reaches %s m below it",
        ens_placement_mode_name(content->placement.mode), content->pieces[content->lowest.index].id,
        ens_number(round(-content->lowest.y * 100) / 100).text);
}
