/* Each reader moves `*at` past what it read. What is not a number is NAN, which spreads upward. */
#include "ui/arithmetic.h"

#include "base/number.h"

#include <math.h>
#include <string.h>

static bool takes_sign(const char **at, char sign) {
    *at += strspn(*at, " ");
    if (**at != sign) return false;
    ++*at;
    return true;
}

static double read_literal(const char **at) {
    static const char digits[] = "0123456789.";
    size_t length = strspn(*at, digits);
    if ((*at)[length] == 'e' || (*at)[length] == 'E') {
        length++;
        length += (*at)[length] == '+' || (*at)[length] == '-';
        length += strspn(*at + length, digits);
    }
    char text[ENS_UI_LONGEST_SUM + 1] = {0};
    memcpy(text, *at, length);
    *at += length;
    double value;
    return ens_parse_number(text, &value) ? value : NAN;
}

static double read_sum(const char **at);

static double read_factor(const char **at) {
    double sign = takes_sign(at, '-') ? -1 : 1;
    if (sign > 0) takes_sign(at, '+');
    if (!takes_sign(at, '(')) return sign * read_literal(at);
    double value = read_sum(at);
    return takes_sign(at, ')') ? sign * value : NAN;
}

static double read_product(const char **at) {
    for (double value = read_factor(at);;) {
        if (takes_sign(at, '*')) {
            value *= read_factor(at);
        } else if (takes_sign(at, '/')) {
            double divisor = read_factor(at);
            value = divisor == 0 ? NAN : value / divisor;
        } else {
            return value;
        }
    }
}

static double read_sum(const char **at) {
    for (double value = read_product(at);;) {
        if (takes_sign(at, '+')) {
            value += read_product(at);
        } else if (takes_sign(at, '-')) {
            value -= read_product(at);
        } else {
            return value;
        }
    }
}

bool ens_ui_calculate(const char *text, double *value) {
    if (strlen(text) > ENS_UI_LONGEST_SUM) return false;
    double result = read_sum(&text);
    if (*text || !isfinite(result)) return false;
    *value = result;
    return true;
}
