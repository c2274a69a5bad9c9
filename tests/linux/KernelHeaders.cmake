# Each host's build checks that architecture's description against the kernel headers of its own compiler.
add_executable(kernel_abi_checks ${CMAKE_CURRENT_LIST_DIR}/kernel_abi_checks.cpp)
target_link_libraries(kernel_abi_checks PRIVATE transom_core)
if(CMAKE_CROSSCOMPILING)
  target_link_options(kernel_abi_checks PRIVATE ${static_link_options})
  set(sysroot_option --sysroot=${CMAKE_SYSROOT})
endif()
add_dependencies(unit_tests kernel_abi_checks)
add_test(NAME kernel_headers
         COMMAND bash -o pipefail -c "${CMAKE_CROSSCOMPILING_EMULATOR} '$<TARGET_FILE:kernel_abi_checks>' |
                                      '${CMAKE_C_COMPILER}' ${sysroot_option} -fsyntax-only -xc -")
if(CMAKE_CROSSCOMPILING)
  add_test(NAME kernel_constants
           COMMAND python3 ${CMAKE_CURRENT_LIST_DIR}/constants_test.py ${CMAKE_CROSSCOMPILING_EMULATOR}
                   $<TARGET_FILE:kernel_abi_checks> -- ${CMAKE_C_COMPILER} ${sysroot_option})
endif()
