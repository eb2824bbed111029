/* The data contracts: results that must be the same bytes on every machine. Their inputs and the
 * digests that they must give are in ../contracts. */
#ifndef WEB_CONTRACTS_H
#define WEB_CONTRACTS_H

#include "base/buffer.h"

/* NULL past the last. */
const char *web_contract_name(size_t index);

/* Appends the result as text, under a line with its name. Its inputs lie in the env's working
 * folder. False after a problem. */
bool web_run_contract(size_t index, const ens_env *env, ens_buffer *result, ens_report *report);

/* Writes the checkpoint that the last contract resumes. */
bool web_renew_checkpoint(const ens_env *env, ens_report *report);

#endif
