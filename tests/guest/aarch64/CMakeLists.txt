# The AArch64 guest against llvm-mc and QEMU.
foreach(program list_words make_cases)
  add_executable(aarch64_${program} ${program}.cpp)
  target_include_directories(aarch64_${program} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_options(aarch64_${program} PRIVATE -O1)
  target_link_libraries(aarch64_${program} PRIVATE transom_core)
endforeach()

set(decoder_test python3 ${CMAKE_CURRENT_SOURCE_DIR}/decoder_test.py $<TARGET_FILE:aarch64_list_words>)
add_test(NAME decoder/aarch64 COMMAND ${decoder_test})
add_test(NAME decoder/aarch64/ten_million COMMAND ${decoder_test} 10000000)

set(differential python3 ${CMAKE_CURRENT_SOURCE_DIR}/differential_test.py $<TARGET_FILE:transom>
                 $<TARGET_FILE:aarch64_make_cases>)
add_test(NAME differential/aarch64 COMMAND ${differential} --words 3 --sequences 200)
set_tests_properties(decoder/aarch64/ten_million PROPERTIES LABELS long TIMEOUT 3600)
# A seed takes minutes, so they are tests of their own, which can run side by side.
foreach(seed RANGE 1 20)
  add_test(NAME differential/aarch64/seed_${seed} COMMAND ${differential} --seed ${seed})
  set_tests_properties(differential/aarch64/seed_${seed} PROPERTIES LABELS long)
endforeach()
