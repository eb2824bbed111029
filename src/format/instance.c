#include "format/instance.h"

ens_json_doc *ens_instance_locate(const ens_instance *instance, ens_json_fault *fault) {
    if (!instance->outer) return instance->doc;
    if (!fault->value) fault->value = &instance->doc->root;
    for (const ens_json *next;
         fault->below && (next = ens_json_step(fault->value, &fault->below));) {
        fault->value = next;
    }
    for (const ens_instance *holder = instance; holder; holder = holder->outer) {
        const ens_json *original = ens_json_original(holder->doc, fault->value);
        if (!original) continue;
        fault->value = original;
        return holder->doc;
    }
    *fault = (ens_json_fault){fault->severity, fault->code, .value = instance->place};
    return ens_instance_locate(instance->outer, fault);
}
