# The tests of a build for another host, which run under QEMU.
set(tests ${PROJECT_SOURCE_DIR}/tests)

set(googletest /usr/src/googletest/googletest)
add_library(gtest STATIC ${googletest}/src/gtest-all.cc ${googletest}/src/gtest_main.cc)
target_include_directories(gtest SYSTEM PUBLIC ${googletest}/include PRIVATE ${googletest})
target_compile_options(gtest PUBLIC -O0 PRIVATE -w)
target_link_options(gtest PUBLIC -static-pie)

file(GLOB random_ir_sources CONFIGURE_DEPENDS ${tests}/codegen/random_ir/*.cpp)
add_executable(random_ir_test ${random_ir_sources})
target_include_directories(random_ir_test PRIVATE ${tests})
target_link_libraries(random_ir_test PRIVATE transom_core gtest)
