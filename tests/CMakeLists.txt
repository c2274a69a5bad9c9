find_package(GTest REQUIRED)

file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS *_test.cpp)
list(FILTER unit_sources EXCLUDE REGEX "/tests/(programs|system)/")
add_executable(unit_tests ${unit_sources})
target_include_directories(unit_tests PRIVATE .)
# Compiling the tests takes longer than running them.
target_compile_options(unit_tests PRIVATE -O0)
target_link_libraries(unit_tests PRIVATE transom_core GTest::gtest_main)
# In shards, so that ctest can use several cores.
foreach(shard RANGE 3)
  add_test(NAME unit_${shard} COMMAND unit_tests --gtest_brief)
  set_tests_properties(unit_${shard} PROPERTIES ENVIRONMENT "GTEST_TOTAL_SHARDS=4;GTEST_SHARD_INDEX=${shard}")
endforeach()

add_test(NAME layers COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/project/layers_test.py)

set(TRANSOM_GUESTS riscv64)
add_subdirectory(programs)
