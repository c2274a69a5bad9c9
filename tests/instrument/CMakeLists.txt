transom_add_tool(probe probe.cpp)

foreach(guest IN LISTS TRANSOM_GUESTS)
  add_test(NAME tools/${guest} COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/tools_test.py $<TARGET_FILE:transom>
                                       $<TARGET_FILE:probe> ${PROJECT_BINARY_DIR}/tests/programs/${guest})
endforeach()
add_test(NAME tools/example COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/example_test.py ${PROJECT_BINARY_DIR})
