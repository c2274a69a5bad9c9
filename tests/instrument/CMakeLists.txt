transom_add_tool(probe probe.cpp)

foreach(guest IN LISTS TRANSOM_GUESTS)
  set(tools_test python3 ${CMAKE_CURRENT_SOURCE_DIR}/tools_test.py $<TARGET_FILE:transom> $<TARGET_FILE:probe>
                 ${PROJECT_BINARY_DIR}/tests/programs/${guest})
  add_test(NAME tools/${guest} COMMAND ${tools_test})
  add_test(NAME tools/${guest}/many_kills COMMAND ${tools_test} KilledSharers)
  set_tests_properties(tools/${guest}/many_kills PROPERTIES LABELS long ENVIRONMENT KILLS=2000)
endforeach()
foreach(guest IN LISTS TRANSOM_GUESTS ITEMS i686)
  add_test(NAME tools/names/${guest} COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/names_test.py $<TARGET_FILE:transom>
                                             $<TARGET_FILE:transom-lines> ${guest})
endforeach()
add_test(NAME tools/example COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/example_test.py ${PROJECT_BINARY_DIR})

# With the rudest clean call before every instruction. tests/programs has more.
add_test(NAME clean_calls/differential/riscv64 COMMAND python3 ${PROJECT_SOURCE_DIR}/tests/guest/riscv64/differential_test.py
                                                       $<TARGET_FILE:probe> "--mode=--tier cold" "--mode=--tier hot")
add_test(NAME clean_calls/differential/x86_64 COMMAND x86_64_differential --transom $<TARGET_FILE:probe> --modes cold,hot)
set_tests_properties(clean_calls/differential/riscv64 clean_calls/differential/x86_64
                     PROPERTIES LABELS long SKIP_RETURN_CODE 77)
