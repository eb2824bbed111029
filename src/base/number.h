/* Numbers as text, the same in every locale. */
#ifndef ENS_BASE_NUMBER_H
#define ENS_BASE_NUMBER_H

#include "base/buffer.h"

/* Reads a number in JSON's grammar from the start of a NUL-terminated text, correctly rounded, and
 * returns its end; NULL if there is none. One too large for a double is infinite. */
const char *ens_read_number(const char *text, double *value);

/* The same for a whole string, as people type it: also " 1.5 ", "+2", ".5" and "3.". It is false
 * for anything else, and for a number that is not finite. */
bool ens_parse_number(const char *text, double *value);

typedef struct ens_number_text {
    char text[32];
} ens_number_text;

/* The shortest text that reads back as the same double, or float, laid out as ECMAScript does.
 * What is not finite gives "null". Use it in place: printf("%s", ens_number(x).text). */
ens_number_text ens_number(double value);
ens_number_text ens_number_float(float value);

#endif
