#include "support/support.h"

#include "base/buffer.h"

#include <ftw.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

void test_assert_near(double actual, double expected, double tolerance, const char *what,
                      const char *file, int line) {
    if (fabs(actual - expected) <= tolerance) return;
    print_error("%s is %.17g, not %.17g within %g\n", what, actual, expected, tolerance);
    _fail(file, line);
}

void test_assert_contains(const char *text, const char *part, const char *file, int line) {
    if (text && strstr(text, part)) return;
    print_error("\"%s\" is not in \"%s\"\n", part, text ? text : "(null)");
    _fail(file, line);
}

void test_assert_codes(const ens_report *report, const char *codes, const char *file, int line) {
    ens_buffer found = {0};
    for (size_t i = 0; i < report->count; i++) {
        ens_buffer_format(&found, "%s%s", i ? " " : "", report->problems[i].code);
    }
    bool is_same = strcmp(ens_buffer_text(&found), codes) == 0;
    ens_buffer_free(&found);
    if (is_same) return;
    print_error("expected the codes \"%s\", but got:\n", codes);
    for (size_t i = 0; i < report->count && i < 20; i++) {
        print_error("  %s\n", report->problems[i].summary);
    }
    _fail(file, line);
}

typedef union block_header {
    size_t size;
    max_align_t alignment;
} block_header;

static void *resize_counted(void *user, void *block, size_t size) {
    test_heap *heap = user;
    if (size > 0 && ++heap->calls == heap->fail_at) return NULL;
    block_header *header = block ? (block_header *)block - 1 : NULL;
    if (header) {
        heap->live_blocks--;
        heap->live_bytes -= header->size;
    }
    if (size == 0) {
        free(header);
        return NULL;
    }
    block_header *resized = realloc(header, sizeof *header + size);
    assert_non_null(resized);
    resized->size = size;
    heap->live_blocks++;
    heap->live_bytes += size;
    if (heap->live_bytes > heap->peak_bytes) heap->peak_bytes = heap->live_bytes;
    return resized + 1;
}

ens_allocator test_allocator(test_heap *heap) {
    return (ens_allocator){resize_counted, heap};
}

void test_fail_each_allocation(bool (*attempt)(ens_allocator alloc, void *user), void *user) {
    for (size_t n = 1;; n++) {
        test_heap heap = {.fail_at = n};
        bool succeeded = attempt(test_allocator(&heap), user);
        if (heap.live_blocks > 0) fail_msg("failing allocation %zu leaks", n);
        if (heap.calls < n) {
            assert_true(succeeded);
            assert_true(n > 1);
            return;
        }
        if (succeeded) fail_msg("the failure of allocation %zu went unreported", n);
    }
}

test_path test_data(const char *name) {
    test_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", TEST_DATA, name);
    if (access(TEST_DATA, R_OK) != 0) {
        if (getenv("ENSEMBLE_REQUIRE_DATA")) fail_msg("there is no test data in %s", TEST_DATA);
        print_message("skipped: there is no test data in %s\n", TEST_DATA);
        skip();
    }
    return path;
}

int test_enter_folder(void **state) {
    char *folder = strdup("/tmp/ensemble-test-XXXXXX");
    *state = folder;
    return folder && mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk) {
    (void)info;
    (void)kind;
    (void)walk;
    return remove(path);
}

int test_leave_folder(void **state) {
    int status = chdir("/") | nftw(*state, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return status;
}

void test_write_bytes(const char *path, const void *bytes, size_t size) {
    for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        char *folder = strndup(path, (size_t)(slash - path));
        mkdir(folder, 0777);
        free(folder);
    }
    /* A new file each time, so that a change is seen however coarse the clock is. */
    test_path temporary;
    snprintf(temporary.text, sizeof temporary.text, "%s.new", path);
    FILE *file = fopen(temporary.text, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    assert_int_equal(rename(temporary.text, path), 0);
}

void test_write(const char *path, const char *text) {
    test_write_bytes(path, text, strlen(text));
}

char *test_read(const char *path, size_t *size) {
    struct stat info;
    if (stat(path, &info) != 0) fail_msg("there is no file %s", path);
    FILE *file = fopen(path, "rb");
    char *bytes = calloc((size_t)info.st_size + 1, 1);
    assert_true(file && bytes);
    assert_int_equal(fread(bytes, 1, (size_t)info.st_size, file), info.st_size);
    fclose(file);
    if (size) *size = (size_t)info.st_size;
    return bytes;
}

uint64_t test_bits(test_random *random) {
    uint64_t bits = random->state += 0x9e3779b97f4a7c15u;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebu;
    return bits ^ (bits >> 31);
}

size_t test_below(test_random *random, size_t limit) {
    return (size_t)(test_bits(random) % limit);
}

double test_between(test_random *random, double low, double high) {
    return low + (high - low) * (double)(test_bits(random) >> 11) / 9007199254740992.0;
}
