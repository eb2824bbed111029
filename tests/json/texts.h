/* JSON texts for tests. */
#ifndef TEST_JSON_TEXTS_H
#define TEST_JSON_TEXTS_H

#include "support/support.h"

#include "json/document.h"

/* The text with " for each ', so that tests need no backslashes. */
test_path test_requote(const char *text);

/* Fails the test unless the text is read with no problem. */
ens_json_doc *test_parse(const char *text);

/* Appends a random value with white space, comments and trailing commas in every odd place. Keys
 * are "k0", "k1" and so on. Comments are numbered, "#1#", and no string holds a "#". */
void test_add_messy_json(test_random *random, ens_buffer *text);

/* Appends the value with no white space, or the numbers of the comments in a text. */
void test_add_compact(const ens_json *value, ens_buffer *text);
void test_add_comment_marks(const char *text, size_t size, ens_buffer *marks);

#endif
