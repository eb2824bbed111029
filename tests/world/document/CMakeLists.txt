foreach(name compile limits revise)
  ensemble_test(${name} ensemble::world)
endforeach()
