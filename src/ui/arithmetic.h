/* Sums that people type into a number field. */
#ifndef ENS_UI_ARITHMETIC_H
#define ENS_UI_ARITHMETIC_H

#include <stdbool.h>

enum { ENS_UI_LONGEST_SUM = 127 }; /* in bytes */

/* Numbers with + - * / and brackets, such as "(4 + 0.5) * 3". False for anything else, and for a
 * result that is not finite. */
bool ens_ui_calculate(const char *text, double *value);

#endif
