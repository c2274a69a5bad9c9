# The x86-64 guest against Zydis's tables and, where the host is one, against a real CPU.
add_library(x86_64_forms STATIC forms.cpp values.cpp)
target_include_directories(x86_64_forms PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(x86_64_forms PUBLIC zydis)
target_link_libraries(unit_tests PRIVATE x86_64_forms)

if(CMAKE_BUILD_TYPE STREQUAL "Sanitize")
  return()
endif()

add_executable(x86_64_differential batch.cpp case_builder.cpp comparison.cpp differential.cpp generator.cpp
               x87_statements.cpp)
target_compile_options(x86_64_differential PRIVATE -O1)
target_compile_definitions(x86_64_differential PRIVATE TRANSOM_PATH="$<TARGET_FILE:transom>"
                           RUNNER_PATH="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/x86_64_runner")
target_link_libraries(x86_64_differential PRIVATE x86_64_forms transom_core)
add_dependencies(x86_64_differential transom)

if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  return()  # Such a host can only replay what an x86-64 one has recorded.
endif()

add_executable(x86_64_runner runner.cpp)
target_include_directories(x86_64_runner PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(x86_64_runner PRIVATE -fno-pie -ffreestanding -fno-exceptions -fno-stack-protector
                       -mgeneral-regs-only -minline-all-stringops)
target_link_options(x86_64_runner PRIVATE -static -nostdlib)
add_dependencies(x86_64_differential x86_64_runner)

foreach(kind 32 SEGMENTED)
  string(TOLOWER ${kind} name)
  set(runner ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/x86_64_runner_${name})
  add_custom_command(OUTPUT ${runner} DEPENDS runner_32.c
                     COMMAND i686-linux-gnu-gcc -O1 -DIS_${kind} -fno-pie -fno-stack-protector -mgeneral-regs-only
                             -minline-all-stringops -static -nostdlib ${CMAKE_CURRENT_SOURCE_DIR}/runner_32.c -o ${runner})
  target_sources(x86_64_differential PRIVATE ${runner})
  add_test(NAME differential/i686/${name} COMMAND x86_64_differential --code ${name} --variants 1 --sequences 300
                                                  --states 2 --modes interpret,cold,hot,plain)
  add_test(NAME differential/i686/${name}/more_cases COMMAND x86_64_differential --code ${name} --seed 2 --variants 10
                                                             --sequences 10000)
  set_tests_properties(differential/i686/${name} differential/i686/${name}/more_cases PROPERTIES SKIP_RETURN_CODE 77)
  set_tests_properties(differential/i686/${name}/more_cases PROPERTIES LABELS long TIMEOUT 3600)
endforeach()

add_test(NAME differential/x86_64 COMMAND x86_64_differential)
add_test(NAME differential/x86_64/more_cases COMMAND x86_64_differential --seed 2 --variants 20 --sequences 20000)
# Lifted as for a host that has no x87, and run on this one.
add_test(NAME differential/x86_64/x87_doubles
         COMMAND x86_64_differential --transom $<TARGET_FILE:shadowed_transom> --only x87,mmx,addsd,cvtsd2si,ldmxcsr,stmxcsr
                 --variants 1 --modes cold,hot)
set_tests_properties(differential/x86_64/x87_doubles PROPERTIES ENVIRONMENT TRANSOM_SHADOW=aarch64)
set_tests_properties(differential/x86_64 differential/x86_64/more_cases differential/x86_64/x87_doubles
                     PROPERTIES SKIP_RETURN_CODE 77)
add_test(NAME system/x86_64/vector_software
         COMMAND python3 ${PROJECT_SOURCE_DIR}/tests/system/vector_software_test.py $<TARGET_FILE:transom>)
set_tests_properties(differential/x86_64/more_cases system/x86_64/vector_software PROPERTIES LABELS long TIMEOUT 3600)
