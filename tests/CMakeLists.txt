find_package(GTest REQUIRED)

file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS *_test.cpp)
list(FILTER unit_sources EXCLUDE REGEX "/tests/(programs|system|jit|codegen/random_ir)/")
add_executable(unit_tests ${unit_sources})
set_source_files_properties(host/ordering_test.cpp host/evaluated_test.cpp
                            PROPERTIES COMPILE_DEFINITIONS PROJECT_FOLDER="${PROJECT_SOURCE_DIR}")
target_include_directories(unit_tests PRIVATE .)
# Compiling the tests takes longer than running them.
target_compile_options(unit_tests PRIVATE -O0)
target_precompile_headers(unit_tests PRIVATE <gtest/gtest.h>)
target_link_libraries(unit_tests PRIVATE transom_core GTest::gtest_main)
# In shards, so that ctest can use several cores.
foreach(shard RANGE 3)
  add_test(NAME unit_${shard} COMMAND unit_tests --gtest_brief)
  set_tests_properties(unit_${shard} PROPERTIES ENVIRONMENT "GTEST_TOTAL_SHARDS=4;GTEST_SHARD_INDEX=${shard}")
endforeach()

include(linux/KernelHeaders.cmake)

# A program of its own, to be quick to rebuild while working on the compiler.
file(GLOB random_ir_sources CONFIGURE_DEPENDS codegen/random_ir/*.cpp)
add_executable(random_ir_test ${random_ir_sources})
target_include_directories(random_ir_test PRIVATE .)
target_compile_options(random_ir_test PRIVATE -O0)
target_link_libraries(random_ir_test PRIVATE transom_core GTest::gtest_main)
add_dependencies(unit_tests random_ir_test)
add_test(NAME unit_random_ir COMMAND random_ir_test)
add_test(NAME random_ir/more_seeds COMMAND random_ir_test)
set_tests_properties(random_ir/more_seeds PROPERTIES LABELS long ENVIRONMENT TRANSOM_SEEDS=2000,50000)
if(CMAKE_BUILD_TYPE STREQUAL "Sanitize")
  set_tests_properties(unit_random_ir PROPERTIES ENVIRONMENT TRANSOM_SEEDS=0,200)
endif()

add_test(NAME jit/tutorial COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/jit/tutorial_test.py ${PROJECT_BINARY_DIR})

add_test(NAME layers COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/project/layers_test.py)

transom_add_tool(shadowed_transom host/shadow_backend.cpp ${PROJECT_SOURCE_DIR}/src/tools/built_in.cpp)
set(host_code_test python3 ${CMAKE_CURRENT_SOURCE_DIR}/host/host_code_test.py $<TARGET_FILE:transom>
                   $<TARGET_FILE:shadowed_transom>)
add_test(NAME host_code COMMAND ${host_code_test})
set_tests_properties(host_code PROPERTIES SKIP_RETURN_CODE 77)
add_custom_target(host_code COMMAND ${host_code_test} --update VERBATIM)
add_test(NAME weak_order COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/host/weak_order_test.py $<TARGET_FILE:transom>
                                 $<TARGET_FILE:shadowed_transom>)

set(TRANSOM_GUESTS aarch64 riscv64 x86_64)
add_subdirectory(programs)
add_subdirectory(guest/aarch64)
add_subdirectory(guest/x86/differential)
add_subdirectory(instrument)
add_subdirectory(jit)
add_subdirectory(languages)

set(riscv_differential python3 ${CMAKE_CURRENT_SOURCE_DIR}/guest/riscv64/differential_test.py $<TARGET_FILE:transom>)
add_test(NAME differential/riscv64 COMMAND ${riscv_differential})
add_test(NAME differential/riscv64/more_seeds COMMAND ${riscv_differential} --seed 1 --seeds 20)
set(vector_differential python3 ${CMAKE_CURRENT_SOURCE_DIR}/guest/riscv64/vector_test.py $<TARGET_FILE:transom>)
add_test(NAME differential/riscv64/vectors COMMAND ${vector_differential})
add_test(NAME differential/riscv64/vectors/more_seeds COMMAND ${vector_differential} --seed 1 --seeds 10 --effort 12)
set_tests_properties(differential/riscv64/more_seeds differential/riscv64/vectors/more_seeds PROPERTIES LABELS long)
foreach(guest IN LISTS TRANSOM_GUESTS)
  add_test(NAME gdb/${guest} COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/debug/gdb_test.py $<TARGET_FILE:transom> ${guest})
  foreach(suite runtimes sanitizers musl)
    add_test(NAME system/${guest}/${suite}
             COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/system/${suite}_test.py $<TARGET_FILE:transom> ${guest})
    set_tests_properties(system/${guest}/${suite} PROPERTIES LABELS long TIMEOUT 3600)
  endforeach()
endforeach()
foreach(guest IN LISTS TRANSOM_GUESTS ITEMS i686)
  add_test(NAME gcc_torture/${guest}
           COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/system/gcc_suite_test.py $<TARGET_FILE:transom> ${guest} torture)
  set_tests_properties(gcc_torture/${guest} PROPERTIES LABELS long TIMEOUT 3600)
  foreach(suite io_uring rseq seccomp_suites tracing)
    add_test(NAME system/${guest}/${suite}
             COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/system/${suite}_test.py $<TARGET_FILE:transom> ${guest})
    set_tests_properties(system/${guest}/${suite} PROPERTIES LABELS long TIMEOUT 3600)
  endforeach()
  # Each keeps every processor busy.
  set_tests_properties(system/${guest}/rseq PROPERTIES RESOURCE_LOCK all_processors)
  # Each uses up the pipe buffers that the kernel allows one user.
  set_tests_properties(system/${guest}/io_uring PROPERTIES RESOURCE_LOCK pipe_buffers)
  foreach(suite Packages Hello CPython Stress Endurance)
    string(TOLOWER system/${guest}/${suite} name)
    add_test(NAME ${name} COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/system/debian_test.py $<TARGET_FILE:transom>
                                  ${CMAKE_CURRENT_BINARY_DIR}/programs/${guest} ${suite})
    set_tests_properties(${name} PROPERTIES LABELS long TIMEOUT 7200)
  endforeach()
endforeach()

add_test(NAME gdb/i686 COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/debug/gdb_test.py $<TARGET_FILE:transom> i686)
add_test(NAME gcc_advsimd/aarch64
         COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/system/gcc_suite_test.py $<TARGET_FILE:transom> aarch64 advsimd)
add_test(NAME gcc_rvv/riscv64
         COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/system/gcc_suite_test.py $<TARGET_FILE:transom> riscv64 rvv)
add_test(NAME system/riscv64/vector_software
         COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/system/riscv_vector_software_test.py $<TARGET_FILE:transom>)
foreach(guest aarch64 riscv64)
  add_test(NAME system/${guest}/checkasm
           COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/system/checkasm_test.py $<TARGET_FILE:transom> ${guest})
endforeach()
set_tests_properties(gcc_advsimd/aarch64 gcc_rvv/riscv64 system/riscv64/vector_software system/aarch64/checkasm
                     system/riscv64/checkasm PROPERTIES LABELS long TIMEOUT 3600)

add_test(NAME system/large_page_kernel COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/system/large_page_kernel_test.py
                                               ${CMAKE_CURRENT_BINARY_DIR}/programs ${TRANSOM_GUESTS})
set_tests_properties(system/large_page_kernel PROPERTIES LABELS long TIMEOUT 7200)

foreach(suite containers install kubernetes)
  add_test(NAME system/${suite} COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/system/${suite}_test.py)
  set_tests_properties(system/${suite} PROPERTIES LABELS long TIMEOUT 3600)
endforeach()

add_test(NAME windows/refusals COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/windows/refusal_test.py $<TARGET_FILE:transom>)
foreach(kind wine wine-i686 wine-wow64)
  add_test(NAME windows/${kind} COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/windows/wine_test.py $<TARGET_FILE:transom>)
  set_tests_properties(windows/${kind} PROPERTIES LABELS long TIMEOUT 3600 ENVIRONMENT WINE=${kind})
endforeach()

# Other builds compile these. This puts them in the compilation database, which scripts/lint goes by.
add_library(only_linted OBJECT EXCLUDE_FROM_ALL cross/aligned_break.cpp ../examples/branches/branches.cpp
                                                ../examples/cache/cache.cpp ../examples/rpn/rpn.cpp)
target_include_directories(only_linted PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
