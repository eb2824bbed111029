/* From the bytes of a file to a document, and back. */
#include "json/document.h"

#include "base/files.h"
#include "base/report.h"
#include "base/text.h"
#include "json/graft.h"
#include "json/reader.h"

#include <string.h>

/* With no mark, UTF-16 shows in the zero half of its first character, which JSON keeps to ASCII. */
static ens_encoding detect_encoding(const ens_buffer *bytes) {
    const char *start = ens_buffer_text(bytes);
    if (ens_starts_with(start, "\xEF\xBB\xBF")) return (ens_encoding){ENS_UTF8, true};
    if (ens_starts_with(start, "\xFF\xFE")) return (ens_encoding){ENS_UTF16_LE, true};
    if (ens_starts_with(start, "\xFE\xFF")) return (ens_encoding){ENS_UTF16_BE, true};
    if (bytes->size >= 2 && start[0] && !start[1]) return (ens_encoding){ENS_UTF16_LE, false};
    if (bytes->size >= 2 && !start[0] && start[1]) return (ens_encoding){ENS_UTF16_BE, false};
    return (ens_encoding){ENS_UTF8, false};
}

static bool is_utf32(const ens_buffer *bytes) {
    if (bytes->size < 4) return false;
    const char *start = bytes->bytes;
    bool low_first = start[0] && !start[2] && !start[3];
    bool high_first = !start[0] && !start[1] && start[3];
    return low_first || high_first;
}

static uint32_t utf16_unit(const char *at, ens_encoding encoding) {
    uint32_t first = (unsigned char)at[0], second = (unsigned char)at[1];
    return encoding.form == ENS_UTF16_LE ? second << 8 | first : first << 8 | second;
}

/* False at the first broken character, with the text before it decoded. */
static bool decode_utf16(const ens_buffer *bytes, ens_encoding encoding, ens_buffer *text) {
    size_t at = encoding.has_mark ? 2 : 0;
    for (; at + 2 <= bytes->size; at += 2) {
        uint32_t code_point = utf16_unit(bytes->bytes + at, encoding);
        if (code_point >= 0xD800 && code_point <= 0xDFFF) {
            at += 2;
            uint32_t low = at + 2 <= bytes->size ? utf16_unit(bytes->bytes + at, encoding) : 0;
            if (code_point >= 0xDC00 || low < 0xDC00 || low > 0xDFFF) return false;
            code_point = 0x10000 + ((code_point - 0xD800) << 10) + (low - 0xDC00);
        }
        char utf8[4];
        ens_buffer_add(text, utf8, ens_utf8_encode(code_point, utf8));
    }
    return at == bytes->size;
}

static void add_utf16_unit(ens_buffer *bytes, ens_encoding encoding, uint32_t unit) {
    char low = (char)(unit & 0xFF), high = (char)(unit >> 8);
    bool low_first = encoding.form == ENS_UTF16_LE;
    ens_buffer_add_char(bytes, (char)(low_first ? low : high));
    ens_buffer_add_char(bytes, (char)(low_first ? high : low));
}

void ens_encode_text(ens_encoding encoding, const char *text, size_t size, ens_buffer *bytes) {
    if (encoding.form == ENS_UTF8) {
        if (encoding.has_mark) ens_buffer_add_string(bytes, "\xEF\xBB\xBF");
        ens_buffer_add(bytes, text, size);
        return;
    }
    if (encoding.has_mark) add_utf16_unit(bytes, encoding, 0xFEFF);
    for (size_t at = 0; at < size;) {
        uint32_t code_point = 0xFFFD;
        size_t length = ens_utf8_decode(text + at, size - at, &code_point);
        at += length ? length : 1;
        if (code_point >= 0x10000) {
            add_utf16_unit(bytes, encoding, 0xD800 + ((code_point - 0x10000) >> 10));
            code_point = 0xDC00 + (code_point & 0x3FF);
        }
        add_utf16_unit(bytes, encoding, code_point);
    }
}

static bool refuse_size(const char *file, ens_report *report) {
    return ens_report_error(report, "limit-exceeded", file, "cannot read the text: %s",
                            ens_io_reason(ENS_IO_TOO_LARGE));
}

/* Turns doc->text from the file's bytes into UTF-8. */
static bool decode_text(ens_json_doc *doc, ens_report *report) {
    const char *fault = NULL;
    doc->encoding = detect_encoding(&doc->text);
    if (is_utf32(&doc->text)) {
        fault = "the file is in UTF-32, or is not text; save it as UTF-8";
        ens_buffer_truncate(&doc->text, 0);
    } else if (doc->encoding.form != ENS_UTF8) {
        ens_buffer bytes = doc->text;
        doc->text = (ens_buffer){.alloc = bytes.alloc};
        if (!decode_utf16(&bytes, doc->encoding, &doc->text)) {
            fault = "the file is in UTF-16, and this character is broken or cut off";
        }
        ens_buffer_free(&bytes);
    } else if (doc->encoding.has_mark) {
        memmove(doc->text.bytes, doc->text.bytes + 3, doc->text.size - 3);
        ens_buffer_truncate(&doc->text, doc->text.size - 3);
    }
    if (doc->text.failed) return ens_report_out_of_memory(report);
    if (doc->text.size > ENS_MAX_FILE_SIZE) return refuse_size(doc->file, report);
    if (fault) {
        ens_json_report_at(doc, report, doc->text.size,
                           (ens_problem){.code = "syntax", .message = fault});
    }
    return !fault;
}

ens_json_doc *ens_json_wrap(const char *file, ens_buffer *bytes, ens_report *report) {
    ens_arena arena = {.alloc = bytes->alloc};
    ens_json_doc *doc = ENS_NEW(&arena, ens_json_doc, 1);
    file = ens_arena_string(&arena, file ? file : "");
    if (!doc || !file || bytes->failed) {
        ens_arena_free(&arena);
        ens_buffer_free(bytes);
        ens_report_out_of_memory(report);
        return NULL;
    }
    *doc = (ens_json_doc){.arena = arena, .file = file, .text = *bytes};
    *bytes = (ens_buffer){.alloc = arena.alloc};
    return doc;
}

ens_json_doc *ens_json_adopt(const char *file, ens_buffer *bytes, ens_report *report) {
    ens_json_doc *doc = ens_json_wrap(file, bytes, report);
    if (doc && decode_text(doc, report) && ens_json_read_text(doc, 0, 0, report)) return doc;
    ens_json_free(doc);
    return NULL;
}

ens_json_doc *ens_json_parse(const ens_allocator *alloc, const char *file, const void *bytes,
                             size_t size, ens_report *report) {
    if (size > ENS_MAX_FILE_SIZE) {
        refuse_size(file, report);
        return NULL;
    }
    ens_buffer copy = {0};
    if (alloc) copy.alloc = *alloc;
    ens_buffer_add(&copy, bytes, size);
    return ens_json_adopt(file, &copy, report);
}

ens_json_doc *ens_json_decode(const ens_allocator *alloc, const char *file, const void *bytes,
                              size_t size, ens_report *report) {
    ens_buffer copy = {0};
    if (alloc) copy.alloc = *alloc;
    ens_buffer_add(&copy, bytes, size);
    ens_json_doc *doc = ens_json_wrap(file, &copy, report);
    if (doc && decode_text(doc, report)) return doc;
    ens_json_free(doc);
    return NULL;
}

ens_json_doc *ens_json_load(const ens_env *env, const char *path, ens_report *report) {
    ens_buffer bytes = {0};
    if (env) bytes.alloc = env->alloc;
    if (ens_file_load(env, path, &bytes, report)) return ens_json_adopt(path, &bytes, report);
    ens_buffer_free(&bytes);
    return NULL;
}

ens_json_doc *ens_json_share(ens_json_doc *doc) {
    if (doc) doc->sharers++;
    return doc;
}

void ens_json_free(ens_json_doc *doc) {
    if (!doc || doc->sharers-- > 0) return;
    for (size_t i = 0; i < doc->grafts.count; i++) ens_json_free(doc->grafts.items[i].doc);
    ens_array_free(&doc->arena.alloc, &doc->grafts);
    ens_json_free(doc->lender);
    ens_buffer_free(&doc->text);
    ens_arena_free(&doc->arena);
}
