#include "support/support.h"

#include "base/sha256.h"

/* The examples of FIPS 180. */
static void published_vectors_hash_right(void **state) {
    (void)state;
    static const char *const vectors[][2] = {
        {"", "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"},
        {"abc", "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"},
        {"abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq",
         "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1"}};
    for (size_t i = 0; i < ENS_COUNT(vectors); i++) {
        assert_string_equal(ens_sha256_of(vectors[i][0], strlen(vectors[i][0])).hex, vectors[i][1]);
    }
}

static void a_million_bytes_hash_right_in_uneven_parts(void **state) {
    (void)state;
    char letters[200];
    memset(letters, 'a', sizeof letters);
    test_random random = {1};
    ens_sha256 hash = ens_sha256_begin();
    for (size_t left = 1000000; left > 0;) {
        size_t size = test_below(&random, left < sizeof letters ? left + 1 : sizeof letters);
        ens_sha256_add(&hash, letters, size);
        left -= size;
    }
    assert_string_equal(ens_sha256_end(&hash).hex,
                        "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0");
}

/* The expected digest is from Python's hashlib. */
static void every_length_of_padding_hashes_right(void **state) {
    (void)state;
    char letters[130];
    memset(letters, 'a', sizeof letters);
    ens_sha256 all = ens_sha256_begin();
    for (size_t size = 0; size < sizeof letters; size++) {
        ens_sha256_add(&all, ens_sha256_of(letters, size).hex, 64);
    }
    assert_string_equal(ens_sha256_end(&all).hex,
                        "c665ed20ef30f158e90c7e921d8182bc0943c4b087a82f64a18d417bcdfadce7");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(published_vectors_hash_right),
        cmocka_unit_test(a_million_bytes_hash_right_in_uneven_parts),
        cmocka_unit_test(every_length_of_padding_hashes_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
