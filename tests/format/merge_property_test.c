/* Merges of random edits, judged by models that know nothing of the merge. */
#include "merging.h"

#include "base/map.h"

static int rounds = 400; /* or the first argument */

static ens_json_doc *parse_or_show(const ens_buffer *text, const test_merge *merge) {
    ens_json_doc *doc = ens_json_parse(NULL, "", text->bytes, text->size, NULL);
    if (!doc) fail_msg("not JSON:\n%s\nchosen from:\n%s", text->bytes, merge->text.bytes);
    return doc;
}

/* Every mix of a few conflicts; of more, all mine, all theirs and some at random. */
static size_t count_mixes(const test_merge *merge) {
    return merge->conflicts.count < 4 ? (size_t)1 << merge->conflicts.count : 12;
}

static uint64_t mix_of(const test_merge *merge, size_t index, test_random *random) {
    if (index == count_mixes(merge) - 1) return UINT64_MAX;
    return merge->conflicts.count < 4 || index == 0 ? index : test_bits(random);
}

/* ---- Levels as tables. Each edit writes a number that is used once; 0 is absent. ---- */

enum { PIECES = 10 };
enum { SIZE, AT, DOOR, LAMP, HOOK, EYE, FIELDS, NOTE_ABOVE = FIELDS, NOTE_BESIDE, CELLS };

typedef struct table {
    int order[PIECES], count;
    int cells[PIECES][CELLS];
} table;

typedef struct style {
    const char *between_pieces, *between_fields, *line_end;
    bool has_comments, ends_in_commas;
} style;

static const style styles[] = {
    {"\n    ", " ", "\n", .has_comments = true},
    {"\r\n\t", "\r\n\t\t", "\r\n", .has_comments = true},
    {"\n  ", "\n    ", "\n", .has_comments = true, .ends_in_commas = true},
    {"", "", "", .has_comments = false},
};

static int place_of(const table *level, int id) {
    for (int i = 0; i < level->count; i++) {
        if (level->order[i] == id) return i;
    }
    return -1;
}

static void take_out(table *level, int id) {
    for (int i = place_of(level, id); i + 1 < level->count; i++) {
        level->order[i] = level->order[i + 1];
    }
    level->count--;
}

static void put_in(table *level, int id, test_random *random) {
    int place =
        test_below(random, 2) ? level->count : (int)test_below(random, (size_t)level->count + 1);
    for (int i = level->count++; i > place; i--) level->order[i] = level->order[i - 1];
    level->order[place] = id;
}

static void print_piece(ens_buffer *out, int id, const int *cells, const char *gap) {
    /* The serial keeps one piece from looking like another under a new name. */
    ens_buffer_format(out, "{%s\"id\":\"p%d\",%s\"serial\":%d", gap, id, gap, id);
    if (cells[SIZE]) ens_buffer_format(out, ",%s\"scale\":%d", gap, cells[SIZE]);
    if (cells[AT]) ens_buffer_format(out, ",%s\"at\":[%d,0,0]", gap, cells[AT]);
    if (cells[DOOR] || cells[LAMP]) {
        ens_buffer_format(out, ",%s\"features\":{", gap);
        if (cells[DOOR]) ens_buffer_format(out, "\"door\":%d", cells[DOOR]);
        if (cells[DOOR] && cells[LAMP]) ens_buffer_format(out, ",%s", gap);
        if (cells[LAMP]) ens_buffer_format(out, "\"lamp\":%d", cells[LAMP]);
        ens_buffer_add_char(out, '}');
    }
    if (cells[HOOK] || cells[EYE]) {
        ens_buffer_format(out, ",%s\"points\":[", gap);
        if (cells[HOOK]) ens_buffer_format(out, "{\"id\":\"hook\",\"hook\":%d}", cells[HOOK]);
        if (cells[HOOK] && cells[EYE]) ens_buffer_format(out, ",%s", gap);
        if (cells[EYE]) ens_buffer_format(out, "{\"id\":\"eye\",\"eye\":%d}", cells[EYE]);
        ens_buffer_add_char(out, ']');
    }
    ens_buffer_format(out, "%s}", gap);
}

static ens_buffer print_table(const table *level, const style *look) {
    ens_buffer out = {0};
    ens_buffer_add_string(&out, "{\"pieces\":[");
    for (int i = 0; i < level->count; i++) {
        const int *cells = level->cells[level->order[i]];
        if (cells[NOTE_ABOVE]) {
            ens_buffer_format(&out, "%s// note %d.", look->between_pieces, cells[NOTE_ABOVE]);
        }
        ens_buffer_add_string(&out, look->between_pieces);
        print_piece(&out, level->order[i], cells, look->between_fields);
        if (i + 1 < level->count || look->ends_in_commas) ens_buffer_add_char(&out, ',');
        if (cells[NOTE_BESIDE]) ens_buffer_format(&out, " // note %d.", cells[NOTE_BESIDE]);
    }
    ens_buffer_format(&out, "%s]}%s", look->line_end, look->line_end);
    return out;
}

typedef struct story {
    test_random random;
    const style *look;
    table base, sides[2];
    int last_number;
    bool may_clash, moves[2];
} story;

static void change_cell(story *s, int *cell, int column) {
    if (column >= FIELDS && !s->look->has_comments) return;
    *cell = test_below(&s->random, 3) ? ++s->last_number : 0;
}

static void add_piece(story *s, table *level, int id) {
    put_in(level, id, &s->random);
    for (int i = 0; i < CELLS; i++) change_cell(s, &level->cells[id][i], i);
}

static void edit_piece(story *s, int id) {
    size_t side = test_below(&s->random, 2), what = test_below(&s->random, 5);
    if (place_of(&s->base, id) < 0) {
        if (what < 3) add_piece(s, &s->sides[side], id);
        return;
    }
    bool is_removed = what == 0;
    if (is_removed) {
        take_out(&s->sides[side], id);
        memset(s->sides[side].cells[id], 0, sizeof s->base.cells[id]);
        if (!s->may_clash) return;
    }
    for (size_t edits = test_below(&s->random, 4), used = 0; edits > 0; edits--) {
        size_t editor = is_removed ? !side : test_below(&s->random, 2);
        size_t column = test_below(&s->random, s->may_clash ? FIELDS : CELLS);
        if (!s->may_clash && used >> column & 1) continue;
        used |= (size_t)1 << column;
        change_cell(s, &s->sides[editor].cells[id][column], (int)column);
    }
    if (what == 1 && s->moves[side]) {
        take_out(&s->sides[side], id);
        put_in(&s->sides[side], id, &s->random);
    }
}

static story tell_story(uint64_t seed, bool may_clash) {
    story s = {.random = {seed}, .look = &styles[seed % ENS_COUNT(styles)], .may_clash = may_clash};
    for (size_t side = 0; side < 2; side++) s.moves[side] = test_below(&s.random, 2);
    for (int id = (int)test_below(&s.random, PIECES); id < PIECES; id++) add_piece(&s, &s.base, id);
    s.sides[0] = s.sides[1] = s.base;
    for (int id = 0; id < PIECES; id++) edit_piece(&s, id);
    return s;
}

static test_merge merge_story(const story *s) {
    ens_buffer base = print_table(&s->base, s->look), ours = print_table(&s->sides[0], s->look);
    ens_buffer theirs = print_table(&s->sides[1], s->look);
    test_merge merge = merge_texts(base.bytes, ours.bytes, theirs.bytes);
    ens_buffer_free(&base);
    ens_buffer_free(&ours);
    ens_buffer_free(&theirs);
    return merge;
}

static table read_table(const ens_json *root) {
    table level = {0};
    ENS_JSON_EACH (piece, ens_json_get(root, "pieces")) {
        int id = (int)ens_get_number(piece, "serial", 0), *cells = level.cells[id];
        assert_true(place_of(&level, id) < 0);
        level.order[level.count++] = id;
        cells[SIZE] = (int)ens_get_number(piece, "scale", 0);
        cells[AT] = (int)ens_get_vec3(piece, "at", (ens_vec3){0}).x;
        cells[DOOR] = (int)ens_get_number(ens_json_get(piece, "features"), "door", 0);
        cells[LAMP] = (int)ens_get_number(ens_json_get(piece, "features"), "lamp", 0);
        ENS_JSON_EACH (point, ens_json_get(piece, "points")) {
            cells[HOOK] += (int)ens_get_number(point, "hook", 0);
            cells[EYE] += (int)ens_get_number(point, "eye", 0);
        }
    }
    return level;
}

/* What a cell should hold, if `winner` wins every conflict. */
static int expected_cell(const story *s, int id, int column, size_t winner) {
    int own = s->sides[winner].cells[id][column];
    return own != s->base.cells[id][column] ? own : s->sides[!winner].cells[id][column];
}

static void check_piece(const story *s, const table *merged, int id, uint64_t mix) {
    bool was = place_of(&s->base, id) >= 0, is = place_of(merged, id) >= 0;
    bool has[2] = {place_of(&s->sides[0], id) >= 0, place_of(&s->sides[1], id) >= 0};
    size_t keeper = has[1];
    if (was && has[0] != has[1]) {
        const int *kept = s->sides[keeper].cells[id];
        bool is_edited = memcmp(kept, s->base.cells[id], sizeof s->base.cells[id]) != 0;
        if (!is_edited || mix == 0 || mix == UINT64_MAX) {
            assert_int_equal(is, is_edited && keeper == (mix & 1));
        }
        if (is) assert_memory_equal(merged->cells[id], kept, FIELDS * sizeof *kept);
        return;
    }
    assert_int_equal(is, has[0] || has[1]);
    for (int column = 0; column < FIELDS; column++) {
        int cell = merged->cells[id][column];
        assert_true((mix != UINT64_MAX && cell == expected_cell(s, id, column, 0)) ||
                    (mix != 0 && cell == expected_cell(s, id, column, 1)));
    }
}

static void check_order(const table *side, const table *merged) {
    for (int i = 0, last = -1; i < side->count; i++) {
        int place = place_of(merged, side->order[i]);
        if (place < 0) continue;
        assert_true(place > last);
        last = place;
    }
}

static size_t count_in(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++) count++;
    return count;
}

/* Each note is there once, and no other is. */
static void check_notes(const story *s, const char *text) {
    size_t count = 0;
    for (int id = 0; id < PIECES; id++) {
        for (int column = FIELDS; column < CELLS; column++) {
            char note[32];
            if (!expected_cell(s, id, column, 0)) continue;
            snprintf(note, sizeof note, "// note %d.", expected_cell(s, id, column, 0));
            assert_contains(text, note);
            count++;
        }
    }
    assert_int_equal(count_in(text, "// note"), count);
}

static void edits_to_different_fields_always_merge(void **state) {
    (void)state;
    for (int round = 0; round < rounds; round++) {
        story s = tell_story((uint64_t)round, false);
        test_merge merge = merge_story(&s);
        if (merge.conflicts.count > 0) fail_msg("round %d:\n%s", round, merge.text.bytes);
        ens_json_doc *doc = parse_or_show(&merge.text, &merge);
        table merged = read_table(&doc->root);
        for (int id = 0; id < PIECES; id++) check_piece(&s, &merged, id, 0);
        check_notes(&s, merge.text.bytes);
        for (size_t side = 0; side < 2; side++) {
            if (!s.moves[!side]) check_order(&s.sides[side], &merged);
        }
        ens_json_free(doc);
        end_merge(&merge);
    }
}

static bool has_trailing_comma(const ens_json_doc *doc) {
    for (const char *comma = doc->text.bytes; (comma = strchr(comma, ',')); comma++) {
        size_t next = ens_json_skip_blank(doc, (size_t)(comma - doc->text.bytes) + 1);
        if (strchr("]}", doc->text.bytes[next])) return true;
    }
    return false;
}

static void any_mix_of_choices_has_every_clean_change(void **state) {
    (void)state;
    size_t conflicts = 0;
    for (int round = 0; round < rounds; round++) {
        story s = tell_story((uint64_t)round, true);
        test_merge merge = merge_story(&s);
        conflicts += merge.conflicts.count;
        for (size_t i = 0; i < count_mixes(&merge); i++) {
            uint64_t mix = mix_of(&merge, i, &s.random);
            ens_buffer text = choose(&merge.conflicts, mix);
            ens_json_doc *doc = parse_or_show(&text, &merge);
            assert_true(s.look->ends_in_commas || !has_trailing_comma(doc));
            table merged = read_table(&doc->root);
            for (int id = 0; id < PIECES; id++) check_piece(&s, &merged, id, mix);
            ens_json_free(doc);
            ens_buffer_free(&text);
        }
        end_merge(&merge);
    }
    assert_true(conflicts > (size_t)rounds / 2);
}

/* ---- Wild texts: any JSON, with comments between any two tokens, and ids that repeat ---- */

/* Each decision has a name, and is the same in every version but for those that a side redoes. */
typedef struct wild {
    uint64_t seed, side;
    ens_buffer text;
    ENS_ARRAY(uint64_t) own_numbers;
} wild;

static uint64_t name_of(uint64_t parent, uint64_t step) {
    return ens_hash(&step, sizeof step, parent);
}

static bool is_redone(const wild *w, uint64_t name) {
    return w->side && name_of(name, w->side + 1000) % (6 + w->seed % 40) == 0;
}

static uint64_t decide(const wild *w, uint64_t name, uint64_t limit) {
    return name_of(name, is_redone(w, name) ? w->side : 0) % limit;
}

static void add_wild_number(wild *w, uint64_t name) {
    uint64_t number = 100000000000 + decide(w, name, 100000000000);
    if (is_redone(w, name)) assert_true(ens_array_push(NULL, &w->own_numbers, number));
    ens_buffer_format(&w->text, "%llu", (unsigned long long)number);
}

static void add_wild_blank(wild *w, uint64_t name) {
    static const char *const blanks[][2] = {{" //", "\n"},
                                            {"\n// \"", "\n "},
                                            {"/*", "*/"},
                                            {"\n /*\n", "*/"},
                                            {"\n // same\n"},
                                            {"\n  "},
                                            {"\n"},
                                            {"\n\n "},
                                            {" "}};
    uint64_t which = decide(w, name, 2 * ENS_COUNT(blanks));
    if (which >= ENS_COUNT(blanks)) return;
    ens_buffer_add_string(&w->text, blanks[which][0]);
    if (!blanks[which][1]) return;
    add_wild_number(w, name_of(name, 1));
    ens_buffer_add_string(&w->text, blanks[which][1]);
}

static void add_wild_container(wild *w, uint64_t name, bool is_object, int depth) {
    static const char *const keys[] = {"pieces", "features", "at", "pieces", "links", "from"};
    ens_buffer_add_char(&w->text, is_object ? '{' : '[');
    bool has_items = is_object && decide(w, name_of(name, 1), 5) > 0;
    if (has_items) {
        ens_buffer_format(&w->text, "\"id\":\"%d\"", (int)decide(w, name_of(name, 2), 5));
    }
    for (uint64_t i = 0, first = decide(w, name_of(name, 3), 4); i < 4; i++) {
        uint64_t item = name_of(name, 10 + (first + i) % 4);
        if (decide(w, name_of(item, 1), 3) == 0) continue;
        if (has_items && decide(w, name_of(item, 2), 4) == 0) add_wild_blank(w, name_of(item, 3));
        if (has_items) ens_buffer_add_char(&w->text, ',');
        has_items = true;
        add_wild_blank(w, name_of(item, 4));
        const char *key = keys[item % ENS_COUNT(keys)];
        if (is_object) ens_buffer_format(&w->text, "\"%s\":", key);
        if (decide(w, name_of(item, 5), 6) == 0) add_wild_blank(w, name_of(item, 6));
        if (depth == 0 || (is_object && decide(w, name_of(item, 7), 3) == 0)) {
            add_wild_number(w, name_of(item, 8));
        } else {
            add_wild_container(w, item, !is_object || key[0] == 'f', depth - 1);
        }
    }
    if (has_items && decide(w, name_of(name, 4), 6) == 0) ens_buffer_add_char(&w->text, ',');
    add_wild_blank(w, name_of(name, 5));
    ens_buffer_add_char(&w->text, is_object ? '}' : ']');
}

static wild wild_version(uint64_t seed, uint64_t side) {
    wild w = {.seed = seed, .side = side};
    add_wild_blank(&w, name_of(seed, 100));
    add_wild_container(&w, name_of(seed, 101), true, 2);
    add_wild_blank(&w, name_of(seed, 102));
    ens_buffer_add_char(&w.text, '\n');
    return w;
}

static void assert_merges_to(const char *base, const char *ours, const char *theirs,
                             const char *expected) {
    test_merge merge = merge_texts(base, ours, theirs);
    assert_string_equal(merge.text.bytes, expected);
    end_merge(&merge);
}

static void nothing_that_a_side_wrote_is_lost(void **state) {
    (void)state;
    test_random random = {1};
    for (uint64_t seed = 0; seed < (uint64_t)rounds; seed++) {
        wild versions[] = {wild_version(seed, 0), wild_version(seed, 1), wild_version(seed, 2)};
        const char *base = versions[0].text.bytes, *ours = versions[1].text.bytes;
        assert_merges_to(base, ours, base, ours);
        assert_merges_to(base, base, ours, ours);
        test_merge merge = merge_texts(seed % 8 ? base : "", ours, versions[2].text.bytes);
        ens_buffer all[] = {choose(&merge.conflicts, 0), choose(&merge.conflicts, UINT64_MAX)};
        for (size_t side = 0; side < 2; side++) {
            for (size_t i = 0; i < versions[side + 1].own_numbers.count; i++) {
                char digits[32];
                snprintf(digits, sizeof digits, "%llu",
                         (unsigned long long)versions[side + 1].own_numbers.items[i]);
                assert_contains(all[side].bytes, digits);
            }
            ens_buffer_free(&all[side]);
        }
        for (size_t i = 0; i < count_mixes(&merge); i++) {
            ens_buffer text = choose(&merge.conflicts, mix_of(&merge, i, &random));
            ens_json_free(parse_or_show(&text, &merge));
            ens_buffer_free(&text);
        }
        end_merge(&merge);
        for (size_t i = 0; i < 3; i++) {
            ens_buffer_free(&versions[i].text);
            ens_array_free(NULL, &versions[i].own_numbers);
        }
    }
}

/* ---- Tile areas, as bits of an 8 by 8 board ---- */

static uint64_t bits_of_rectangle(size_t x, size_t z, size_t width, size_t depth) {
    uint64_t bits = 0;
    assert_true(x + width <= 8 && z + depth <= 8);
    for (size_t i = 0; i < width * depth; i++) {
        bits |= UINT64_C(1) << (8 * (z + i / width) + x + i % width);
    }
    return bits;
}

/* Each of six rectangles is left out, is the same for every version, or is the version's own. */
static uint64_t print_area(uint64_t seed, uint64_t version, ens_buffer *out) {
    uint64_t bits = 0;
    ens_buffer_add_string(out, "{\"tiles\": {\"area\": [");
    for (uint64_t i = 0; i < 6; i++) {
        uint64_t shared = name_of(seed, i), own = name_of(shared, version);
        if (own % 5 == 0) continue;
        test_random random = {own % 5 == 1 ? own : shared};
        size_t x = test_below(&random, 8), z = test_below(&random, 8);
        size_t width = 1 + test_below(&random, 8 - x), depth = 1 + test_below(&random, 8 - z);
        ens_buffer_format(out, "%s[%zu, %zu, %zu, %zu]", bits ? ", " : "", x, z, width, depth);
        bits |= bits_of_rectangle(x, z, width, depth);
    }
    ens_buffer_add_string(out, "]}}");
    return bits;
}

static void tile_areas_merge_by_cell(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < (uint64_t)rounds; seed++) {
        ens_buffer texts[3] = {0};
        uint64_t base = print_area(seed, 0, &texts[0]), ours = print_area(seed, 1, &texts[1]);
        uint64_t theirs = print_area(seed, 2, &texts[2]), merged = 0;
        test_merge merge = merge_texts(texts[0].bytes, texts[1].bytes, texts[2].bytes);
        ens_json_doc *doc = parse_or_show(&merge.text, &merge);
        ENS_JSON_EACH (rectangle, ens_json_find(&doc->root, "/tiles/area")) {
            double n[4];
            assert_true(ens_json_numbers(rectangle, n, 4));
            merged |= bits_of_rectangle((size_t)n[0], (size_t)n[1], (size_t)n[2], (size_t)n[3]);
        }
        assert_int_equal(merged, base ^ ((base ^ ours) | (base ^ theirs)));
        ens_json_free(doc);
        end_merge(&merge);
        for (size_t i = 0; i < 3; i++) ens_buffer_free(&texts[i]);
    }
}

int main(int count, char **words) {
    if (count > 1) rounds = (int)strtol(words[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edits_to_different_fields_always_merge),
        cmocka_unit_test(any_mix_of_choices_has_every_clean_change),
        cmocka_unit_test(nothing_that_a_side_wrote_is_lost),
        cmocka_unit_test(tile_areas_merge_by_cell),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
