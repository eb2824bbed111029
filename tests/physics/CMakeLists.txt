foreach(name shape solids)
  ensemble_test(${name} ensemble::physics)
endforeach()

foreach(name character character_room)
  ensemble_test(${name} ensemble::physics ensemble::preset_scene)
endforeach()
