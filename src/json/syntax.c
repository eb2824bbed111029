/* Names the cause of a syntax error: most come from a word processor, a merge or another language.
 */
#include "json/reader.h"

#include "base/files.h"
#include "base/report.h"
#include "base/text.h"

#include <string.h>

static bool is_conflict_marker(const char *text, const char *at) {
    bool starts_line = at == text || at[-1] == '\n' || at[-1] == '\r';
    return starts_line && (ens_starts_with(at, "<<<<<<<") || ens_starts_with(at, "=======") ||
                           ens_starts_with(at, ">>>>>>>") || ens_starts_with(at, "|||||||"));
}

static bool is_smart_quote(uint32_t code_point) {
    return (code_point >= 0x2018 && code_point <= 0x201F) || code_point == 0xAB ||
           code_point == 0xBB;
}

/* A string that a smart quote was meant to close runs on, so the fault shows only later. */
static const char *find_smart_quote(const char *from, const char *to) {
    for (const char *at = from; at < to; at++) {
        uint32_t code_point = 0;
        ens_utf8_decode(at, (size_t)(to - at), &code_point);
        if (code_point == 0x201C || code_point == 0x201D) return at;
    }
    return NULL;
}

static int word_length(const char *at) {
    int length = 0;
    for (; length < 40; length++) {
        char next = at[length];
        if (!ens_is_letter(next) && !ens_is_digit(next) && (!next || !strchr("_$+-.", next))) break;
    }
    return length;
}

static void explain_word(const char *at, ens_json_wanted wanted, ens_buffer *message) {
    static const char *const other_languages[][2] = {
        {"true", "true"}, {"false", "false"}, {"null", "null"}, {"none", "null"}, {"nil", "null"}};
    int length = word_length(at);
    if (wanted == ENS_WANTED_KEY) {
        ens_buffer_format(message, "a bare key: write \"%.*s\", in double quotes", length, at);
        return;
    }
    if (!ens_is_letter(*at) && *at != '_' && *at != '$') {
        ens_buffer_format(message, "%.*s is not a JSON number: write it like 12, 0.5 or -1.5e3",
                          length, at);
        return;
    }
    for (size_t i = 0; i < ENS_COUNT(other_languages); i++) {
        const char *const *pair = other_languages[i];
        if (strlen(pair[0]) == (size_t)length && ens_starts_with_nocase(at, pair[0])) {
            ens_buffer_format(message, "JSON spells %.*s as %s", length, at, pair[1]);
            return;
        }
    }
    ens_buffer_format(message, "%.*s is no JSON value; text needs double quotes", length, at);
}

static const char *expectation(ens_json_wanted wanted) {
    switch (wanted) {
    case ENS_WANTED_VALUE: return "a value";
    case ENS_WANTED_KEY: return "a key in double quotes";
    case ENS_WANTED_COLON: return "a colon after the key";
    case ENS_WANTED_ARRAY_COMMA: return "a comma or ]";
    case ENS_WANTED_OBJECT_COMMA: return "a comma or }";
    default: return "the end of the file";
    }
}

#define SMART_QUOTE "a smart quote (curly, from a word processor): JSON needs the straight \""

/* Causes that look the same wherever they stand. */
static const char *known_cause(const char *text, const char *at, uint32_t code_point) {
    if (is_conflict_marker(text, at)) {
        return "the file has an unresolved merge conflict: keep one side, and remove the markers";
    }
    if (is_smart_quote(code_point)) return SMART_QUOTE;
    if (*at == '\'') return "a single quote: JSON needs double quotes";
    if (ens_starts_with(at, "/*")) return "this comment is never closed with */";
    if (*at == '#') return "a comment starts with //, not #";
    if (ens_starts_with(at, "```")) return "a Markdown code fence: remove this line";
    if (code_point == 0x2212 || code_point == 0x2013 || code_point == 0x2014) {
        return "a typographic dash: a minus sign is the plain -";
    }
    return NULL;
}

static void explain_in_string(const char *at, ens_json_wanted wanted, ens_buffer *message) {
    if (wanted == ENS_WANTED_ESCAPE) {
        ens_buffer_add_string(message,
                              "this backslash starts no escape; in a path, write / or \\\\");
    } else if (*at == '\n' || *at == '\r') {
        ens_buffer_add_string(message, "the string is not closed before the end of its line");
    } else if (*at == '\t') {
        ens_buffer_add_string(message, "a tab inside a string: write \\t");
    } else {
        ens_buffer_format(message, "a control character inside a string: write \\u%04x", *at);
    }
}

static void explain_early_end(ens_json_doc *doc, size_t opened, ens_buffer *message) {
    char opener = ens_buffer_text(&doc->text)[opened];
    int line = 0, column = 0;
    if (!opener || !strchr("{[\"", opener)) {
        ens_buffer_add_string(message, "the file is empty");
    } else if (ens_json_line_and_column(doc, opened, &line, &column)) {
        ens_buffer_format(message, "the file ends before the %c of line %d, column %d is closed",
                          opener, line, column);
    } else {
        message->failed = true;
    }
}

static void explain_character(const char *text, const char *at, size_t left, ens_json_wanted wanted,
                              ens_buffer *message) {
    uint32_t code_point = 0;
    size_t length = ens_utf8_decode(at, left, &code_point);
    const char *cause = known_cause(text, at, code_point);
    if (length == 0) {
        ens_buffer_format(message,
                          "the byte 0x%02X is not UTF-8: the file looks like Windows-1252; save it "
                          "as UTF-8",
                          (unsigned char)*at);
    } else if (wanted >= ENS_WANTED_ESCAPE) {
        explain_in_string(at, wanted, message);
    } else if (cause) {
        ens_buffer_add_string(message, cause);
    } else if (wanted <= ENS_WANTED_KEY && word_length(at) > 0) {
        explain_word(at, wanted, message);
    } else if (code_point < 0x20 || code_point >= 0x7F) {
        ens_buffer_format(message, "expected %s, not the character U+%04X", expectation(wanted),
                          (unsigned)code_point);
    } else if (*at == '"' || *at == '{' || *at == '[' || word_length(at) > 0) {
        ens_buffer_format(message, "expected %s before this", expectation(wanted));
    } else {
        ens_buffer_format(message, "expected %s, not %c", expectation(wanted), *at);
    }
}

void ens_json_report_syntax(ens_json_doc *doc, ens_report *report, ens_json_wanted wanted,
                            size_t offset, size_t opened) {
    if (!report) return;
    const char *text = ens_buffer_text(&doc->text), *at = text + offset;
    const char *impostor = ens_describe_impostor(text, doc->text.size);
    const char *line = at;
    while (line > text + opened && line[-1] != '\n') line--;
    bool follows_string = wanted >= ENS_WANTED_COLON && wanted <= ENS_WANTED_OBJECT_COMMA;
    bool ran_on = (follows_string && at[-1] == '"' && *at != '"') ||
                  (wanted == ENS_WANTED_STRING_CHARACTER && (*at == '\n' || *at == '\r'));
    const char *smart_quote = ran_on ? find_smart_quote(line, at) : NULL;

    ens_buffer message = {.alloc = doc->arena.alloc};
    if (impostor) {
        ens_buffer_add_string(&message, impostor);
    } else if (ens_starts_with(text, "glTF")) {
        ens_buffer_add_string(&message, "this is a GLB model, not a JSON file");
    } else if (smart_quote) {
        ens_buffer_add_string(&message, SMART_QUOTE);
        offset = (size_t)(smart_quote - text);
    } else if (offset == doc->text.size) {
        explain_early_end(doc, opened, &message);
    } else {
        explain_character(text, at, doc->text.size - offset, wanted, &message);
    }
    if (message.failed) {
        ens_report_out_of_memory(report);
    } else {
        ens_json_report_at(doc, report, offset,
                           (ens_problem){.code = "syntax", .message = message.bytes});
    }
    ens_buffer_free(&message);
}
