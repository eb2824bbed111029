ensemble_test(samples ensemble::kit)
