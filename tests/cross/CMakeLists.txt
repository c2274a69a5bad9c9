# The tests of a build for a host other than x86-64. In a cross build they run under QEMU.
set(tests ${PROJECT_SOURCE_DIR}/tests)

set(googletest /usr/src/googletest/googletest)
add_library(gtest STATIC ${googletest}/src/gtest-all.cc ${googletest}/src/gtest_main.cc)
target_include_directories(gtest SYSTEM PUBLIC ${googletest}/include PRIVATE ${googletest})
target_include_directories(gtest INTERFACE ${tests})
target_compile_options(gtest PUBLIC -O0 PRIVATE -w)
target_sources(gtest INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/aligned_break.cpp)
add_library(GTest::gtest_main ALIAS gtest)

file(GLOB random_ir_sources CONFIGURE_DEPENDS ${tests}/codegen/random_ir/*.cpp)
add_executable(random_ir_test ${random_ir_sources})
target_link_libraries(random_ir_test PRIVATE transom_core gtest)
add_test(NAME unit_random_ir COMMAND random_ir_test)
set_tests_properties(unit_random_ir PROPERTIES ENVIRONMENT TRANSOM_SEEDS=0,100)
add_test(NAME random_ir/more_seeds COMMAND random_ir_test)
set_tests_properties(random_ir/more_seeds PROPERTIES LABELS long ENVIRONMENT TRANSOM_SEEDS=100,3000 TIMEOUT 3600)

if(CMAKE_CROSSCOMPILING AND second_processor)
  add_test(NAME unit_random_ir/${second_processor} COMMAND random_ir_test)
  set_tests_properties(unit_random_ir/${second_processor}
                       PROPERTIES ENVIRONMENT "TRANSOM_SEEDS=100,100;QEMU_CPU=${second_processor}")
endif()

# The other unit tests are of code that is the same on every host.
add_executable(unit_tests ${tests}/support/guarded_access_test.cpp)
target_link_libraries(unit_tests PRIVATE transom_core gtest)
add_dependencies(unit_tests random_ir_test)
add_test(NAME unit_guarded_access COMMAND unit_tests)

include(../linux/KernelHeaders.cmake)

add_subdirectory(../jit jit)
add_subdirectory(../languages languages)

if(CMAKE_CROSSCOMPILING)
  target_link_options(gtest PUBLIC ${static_link_options})
  include(Guests.cmake)
endif()
