foreach(name artifact export faults image posture reader samples)
  ensemble_test(${name} ensemble::kit)
endforeach()
