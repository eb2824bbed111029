ensemble_test(check)
ensemble_test(library)
ensemble_test(registry)

ensemble_test(schema_export)
ensemble_test(nesting)

ensemble_test(merge)
ensemble_test(merge_property)
