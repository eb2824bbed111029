/* The files in images/ were encoded by ImageMagick from the colours that are expected here. */
#include "support/support.h"

#include "ensemble/kit.h"

typedef struct file {
    char *bytes;
    size_t size;
} file;

static const char *const names[] = {"six.png", "blue.jpg", "six.webp", "blue.webp",
                                    "blue-glass.webp"};

static file read_image(const char *name) {
    test_path path;
    snprintf(path.text, sizeof path.text, "%s/tests/kit/images/%s", TEST_SOURCE, name);
    file image;
    image.bytes = test_read(path.text, &image.size);
    return image;
}

static ens_pixels decode(const char *name, int width, int height) {
    file image = read_image(name);
    ens_pixels pixels = ens_pixels_decode(NULL, name, image.bytes, image.size, NULL);
    free(image.bytes);
    assert_non_null(pixels.rgba);
    assert_int_equal(pixels.width, width);
    assert_int_equal(pixels.height, height);
    return pixels;
}

static void lossless_images_come_out_exactly(void **state) {
    (void)state;
    const uint8_t expected[6][4] = {{255, 0, 0, 255},  {0, 255, 0, 128},     {0, 0, 255, 255},
                                    {16, 32, 48, 255}, {255, 255, 255, 255}, {0, 0, 0, 255}};
    for (int is_webp = 0; is_webp < 2; is_webp++) {
        ens_pixels pixels = decode(is_webp ? "six.webp" : "six.png", 3, 2);
        assert_memory_equal(pixels.rgba, expected, sizeof expected);
        ens_pixels_free(&pixels);
    }
}

static void assert_blue(const char *name, int alpha) {
    const int expected[4] = {48, 96, 192, alpha};
    ens_pixels pixels = decode(name, 5, 3);
    for (size_t i = 0; i < 60; i++) assert_near(pixels.rgba[i], expected[i % 4], 4);
    ens_pixels_free(&pixels);
}

static void lossy_images_come_out_nearly(void **state) {
    (void)state;
    assert_blue("blue.jpg", 255);
    assert_blue("blue.webp", 255);
    assert_blue("blue-glass.webp", 128);
}

static void assert_claim_refused(uint8_t high_byte, uint8_t low_byte, const char *code) {
    file image = read_image("six.png");
    image.bytes[18] = image.bytes[22] = (char)high_byte;
    image.bytes[19] = image.bytes[23] = (char)low_byte;
    test_heap heap = {0};
    ens_allocator alloc = test_allocator(&heap);
    ens_report report = {0};
    assert_null(ens_pixels_decode(&alloc, "a.png", image.bytes, image.size, &report).rgba);
    assert_codes(&report, code);
    assert_int_equal(heap.calls, 0);
    ens_report_free(&report);
    free(image.bytes);
}

static void a_header_alone_gets_no_memory(void **state) {
    (void)state;
    assert_claim_refused(0x40, 1, "limit-exceeded");
    assert_claim_refused(0x40, 0, "missing-texture");
}

static void decode_or_say_why(const char *bytes, size_t size) {
    char *exact = malloc(size + 1);
    assert_non_null(exact);
    memcpy(exact + 1, bytes, size);
    ens_report report = {0};
    ens_pixels pixels = ens_pixels_decode(NULL, "a", exact + 1, size, &report);
    assert_int_equal(report.count, pixels.rgba ? 0 : 1);
    ens_pixels_free(&pixels);
    ens_report_free(&report);
    free(exact);
}

static void cut_and_altered_images_decode_or_say_why(void **state) {
    (void)state;
    for (size_t i = 0; i < ENS_COUNT(names); i++) {
        file image = read_image(names[i]);
        for (size_t at = 0; at < image.size; at++) {
            decode_or_say_why(image.bytes, at);
            char original = image.bytes[at];
            for (int bit = 0; bit < 8; bit++) {
                image.bytes[at] = (char)(original ^ 1 << bit);
                decode_or_say_why(image.bytes, image.size);
            }
            image.bytes[at] = original;
        }
        free(image.bytes);
    }
}

static bool try_decoding(ens_allocator alloc, void *user) {
    const file *image = user;
    ens_report report = {0};
    ens_pixels pixels = ens_pixels_decode(&alloc, "a", image->bytes, image->size, &report);
    bool is_decoded = pixels.rgba != NULL;
    assert_codes(&report, is_decoded ? "" : "out-of-memory");
    ens_pixels_free(&pixels);
    ens_report_free(&report);
    return is_decoded;
}

static void decoding_survives_each_failed_allocation(void **state) {
    (void)state;
    for (size_t i = 0; i < ENS_COUNT(names); i++) {
        file image = read_image(names[i]);
        test_fail_each_allocation(try_decoding, &image);
        free(image.bytes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lossless_images_come_out_exactly),
        cmocka_unit_test(lossy_images_come_out_nearly),
        cmocka_unit_test(a_header_alone_gets_no_memory),
        cmocka_unit_test(cut_and_altered_images_decode_or_say_why),
        cmocka_unit_test(decoding_survives_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
