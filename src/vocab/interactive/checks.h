/* Warnings of what would not work when the level is played. */
#ifndef ENS_VOCAB_INTERACTIVE_CHECKS_H
#define ENS_VOCAB_INTERACTIVE_CHECKS_H

#include "format/content.h"

void ens_check_interactive(const ens_content *content, ens_report *report);

#endif
