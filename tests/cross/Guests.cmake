# Whole guests on an emulated host. The release build supplies their programs, and this x86-64 machine the right results.
set(native ${PROJECT_SOURCE_DIR}/build/release)
set(qemu ${CMAKE_CROSSCOMPILING_EMULATOR})

function(add_long_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS long TIMEOUT 7200)
endfunction()

set(x86_64_differential ${native}/bin/x86_64_differential --transom ${transom_command} --seconds 600)
add_test(NAME differential/x86_64 COMMAND ${x86_64_differential} --variants 1 --states 1 --sequences 100 --modes cold)
add_long_test(differential/x86_64/all_modes ${x86_64_differential})
set_tests_properties(differential/x86_64 differential/x86_64/all_modes PROPERTIES SKIP_RETURN_CODE 77)

set(riscv64_differential python3 ${tests}/guest/riscv64/differential_test.py ${transom_command})
add_test(NAME differential/riscv64 COMMAND ${riscv64_differential} "--mode=--tier hot")
add_long_test(differential/riscv64/all_modes ${riscv64_differential})

add_long_test(system/software python3 ${tests}/system/host_software_test.py ${transom_command})
