foreach(name shape solids)
  ensemble_test(${name} ensemble::physics)
endforeach()
