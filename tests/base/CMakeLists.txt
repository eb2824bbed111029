foreach(name base64 containers files math number regex report sha256 text)
  ensemble_test(${name})
endforeach()
