#include "base/number.h"

#include "base/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXACT_DIGITS = 19,     /* always fit a uint64_t */
    DECIDING_DIGITS = 768, /* no double lies on a boundary that takes more to see */
    LARGEST_EXPONENT = 1000000000
};

static const double exact_powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                      1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                      1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* The digits in [start, end), less any point, times ten to the `exponent`. strtod rounds
 * correctly, and follows the locale only in its decimal point, which it is never shown. */
static double round_digits(const char *start, const char *end, int64_t exponent) {
    char text[DECIDING_DIGITS + 32];
    size_t count = 0;
    bool dropped_any = false;
    for (const char *at = start; at < end; at++) {
        if (*at == '.' || (count == 0 && *at == '0')) continue;
        if (count < DECIDING_DIGITS) {
            text[count++] = *at;
        } else {
            dropped_any |= *at != '0';
            exponent++;
        }
    }
    text[count++] = dropped_any ? '1' : '0';
    snprintf(text + count, sizeof text - count, "e%lld", (long long)(exponent - 1));
    return strtod(text, NULL);
}

/* Exporters write 17 digits, which one operation on doubles cannot round right. Where the machine
 * divides 128 bits, that can, and is several times as quick as strtod. */
static double round_long_number(const char *start, const char *end, uint64_t digits,
                                int64_t exponent) {
#if defined(__SIZEOF_INT128__) && UINTPTR_MAX == UINT64_MAX
    enum { MOST_FIVES = 27 }; /* that fit a uint64_t */
    const char *first = start + strspn(start, "0.");
    if (digits != 0 && end - first <= EXACT_DIGITS && exponent < 0 && exponent >= -MOST_FIVES) {
        uint64_t fives = 1;
        for (int64_t i = exponent; i < 0; i++) fives *= 5;
        int digits_shift = __builtin_clzll(digits), fives_shift = __builtin_clzll(fives);
        __extension__ unsigned __int128 dividend = digits << digits_shift;
        dividend <<= 63;
        uint64_t divisor = fives << fives_shift, quotient = (uint64_t)(dividend / divisor);
        /* The quotient has ten bits to spare, and the last says whether anything was left. */
        quotient |= quotient * divisor != (uint64_t)dividend;
        return ldexp((double)quotient, (int)exponent + fives_shift - digits_shift - 63);
    }
#endif
    (void)digits;
    return round_digits(start, end, exponent);
}

static const char *read_digits(const char *at, uint64_t *digits) {
    uint64_t value = *digits;
    for (; ens_is_digit(*at); at++) value = value * 10 + (uint64_t)(*at - '0');
    *digits = value;
    return at;
}

static const char *read_exponent(const char *at, int64_t *exponent) {
    bool is_negative = *at == '-';
    if (*at == '-' || *at == '+') at++;
    if (!ens_is_digit(*at)) return NULL;
    int64_t size = 0;
    for (; ens_is_digit(*at); at++) {
        if (size < LARGEST_EXPONENT) size = size * 10 + (*at - '0');
    }
    *exponent += is_negative ? -size : size;
    return at;
}

/* With `as_typed`, digits may be missing on one side of the point, and zeros may lead. */
static ENS_ALWAYS_INLINE const char *read_unsigned(const char *start, bool as_typed,
                                                   double *value) {
    uint64_t digits = 0;
    const char *at = read_digits(start, &digits);
    int64_t whole_count = at - start, fraction_count = 0;
    if (!as_typed && (whole_count == 0 || (*start == '0' && whole_count > 1))) return NULL;
    if (*at == '.') {
        const char *fraction = at + 1;
        at = read_digits(fraction, &digits);
        fraction_count = at - fraction;
        if (!as_typed && fraction_count == 0) return NULL;
    }
    if (whole_count + fraction_count == 0) return NULL;
    const char *digits_end = at;
    int64_t exponent = -fraction_count;
    if (*at == 'e' || *at == 'E') at = read_exponent(at + 1, &exponent);
    if (!at) return NULL;

    /* Where the digits and the power of ten are both exact doubles, one operation rounds right. */
    bool is_exact = whole_count + fraction_count <= EXACT_DIGITS && digits <= (uint64_t)1 << 53;
    if (is_exact && exponent <= 0 && exponent >= -22) {
        *value = (double)(int64_t)digits / exact_powers[-exponent];
    } else if (is_exact && exponent > 0 && exponent <= 22) {
        *value = (double)(int64_t)digits * exact_powers[exponent];
    } else {
        *value = round_long_number(start, digits_end, digits, exponent);
    }
    return at;
}

const char *ens_read_number(const char *text, double *value) {
    bool is_negative = *text == '-';
    const char *end = read_unsigned(text + is_negative, false, value);
    if (end) *value *= 1 - 2 * is_negative; /* a branch here is wrong half of the time */
    return end;
}

bool ens_parse_number(const char *text, double *value) {
    text += strspn(text, " \t");
    double size;
    const char *end = read_unsigned(text + (*text == '-' || *text == '+'), true, &size);
    if (!end || end[strspn(end, " \t")] != '\0' || !isfinite(size)) return false;
    *value = *text == '-' ? -size : size;
    return true;
}

/* The number 0.DIGITS times ten to the `point`. */
typedef struct decimal {
    char digits[24];
    int count;
    int point;
} decimal;

static decimal round_to_digits(double size, int count) {
    char text[48];
    snprintf(text, sizeof text, "%.*e", count - 1, size);
    decimal result = {0};
    const char *at = text;
    for (; *at != 'e'; at++) {
        if (ens_is_digit(*at)) result.digits[result.count++] = *at;
    }
    result.point = (int)strtol(at + 1, NULL, 10) + 1;
    return result;
}

static bool reads_back(const decimal *number, double size, bool as_float) {
    const char *digits = number->digits;
    double read = round_digits(digits, digits + number->count, number->point - number->count);
    return as_float ? (float)read == (float)size : read == size;
}

static decimal shortest_digits(double size, bool as_float) {
    int most = as_float ? 9 : 17;
    /* Any decimal of 15 digits (6 for a float) survives, unless the number is subnormal. */
    int count = as_float ? 6 : 15;
    if (as_float ? !isnormal((float)size) : !isnormal(size)) count = 1;
    for (; count < most; count++) {
        decimal number = round_to_digits(size, count);
        if (reads_back(&number, size, as_float)) return number;
        /* Just above a power of two the gaps are wider, so rounding up may do as well. */
        if (number.digits[count - 1] == '9') continue;
        number.digits[count - 1]++;
        if (reads_back(&number, size, as_float)) return number;
    }
    return round_to_digits(size, most);
}

/* Most numbers in a level have a few decimals, and need no trial printing. */
static bool find_few_digits(double size, decimal *number) {
    double millionths = floor(size * 1e6 + 0.5);
    if (millionths >= 1e15 || millionths / 1e6 != size) return false;
    int64_t digits = (int64_t)millionths;
    for (int64_t rest = digits; rest > 0; rest /= 10) number->count++;
    for (int i = number->count - 1; i >= 0; i--, digits /= 10) {
        number->digits[i] = (char)('0' + digits % 10);
    }
    number->point = number->count - 6;
    return true;
}

static void lay_out(decimal number, char *out, size_t capacity) {
    static const char zeros[] = "000000000000000000000";
    while (number.count > 1 && number.digits[number.count - 1] == '0') number.count--;
    const char *digits = number.digits;
    int count = number.count, point = number.point;
    if (point > 21 || point <= -6) {
        snprintf(out, capacity, "%c%s%.*se%+d", digits[0], count > 1 ? "." : "", count - 1,
                 digits + 1, point - 1);
    } else if (point <= 0) {
        snprintf(out, capacity, "0.%.*s%.*s", -point, zeros, count, digits);
    } else if (point >= count) {
        snprintf(out, capacity, "%.*s%.*s", count, digits, point - count, zeros);
    } else {
        snprintf(out, capacity, "%.*s.%.*s", point, digits, count - point, digits + point);
    }
}

static ens_number_text write_number(double value, bool as_float) {
    if (!isfinite(value)) return (ens_number_text){"null"};
    if (value == 0) return (ens_number_text){"0"};
    decimal number = {0};
    if (as_float || !find_few_digits(fabs(value), &number)) {
        number = shortest_digits(fabs(value), as_float);
    }
    ens_number_text result = {"-"};
    lay_out(number, result.text + (value < 0), sizeof result.text - 1);
    return result;
}

ens_number_text ens_number(double value) {
    return write_number(value, false);
}

ens_number_text ens_number_float(float value) {
    return write_number(value, true);
}
