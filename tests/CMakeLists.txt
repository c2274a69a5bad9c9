find_package(GTest REQUIRED)

file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS *_test.cpp)
list(FILTER unit_sources EXCLUDE REGEX "/tests/(programs|system)/")
add_executable(unit_tests ${unit_sources})
target_include_directories(unit_tests PRIVATE .)
# Compiling the tests takes longer than running them.
target_compile_options(unit_tests PRIVATE -O0)
target_link_libraries(unit_tests PRIVATE transom_core GTest::gtest_main)
add_test(NAME unit COMMAND unit_tests)
