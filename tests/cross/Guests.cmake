# Whole guests on an emulated host. The release build supplies their programs, and this x86-64 machine the right results.
set(native ${PROJECT_SOURCE_DIR}/build/release)
set(qemu ${CMAKE_CROSSCOMPILING_EMULATOR})
set(guests aarch64 riscv64 x86_64)

function(add_quick_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endfunction()

function(add_long_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS long TIMEOUT 7200)
endfunction()

# `add_short_test` is one of the two functions above.
function(add_differential_tests prefix command add_short_test)
  set(x86 ${native}/bin/x86_64_differential --transom ${command} --seconds 600 --forgive copies,granules,qemu)
  set(few --variants 1 --states 1 --sequences 100 --modes cold)
  set(riscv64 python3 ${tests}/guest/riscv64/differential_test.py ${command})
  set(vectors python3 ${tests}/guest/riscv64/vector_test.py ${command})
  set(aarch64 python3 ${tests}/guest/aarch64/differential_test.py ${command} ${native}/bin/aarch64_make_cases)
  cmake_language(CALL ${add_short_test} ${prefix}/x86_64 ${x86} ${few})
  cmake_language(CALL ${add_short_test} ${prefix}/i686 ${x86} --code 32 --only integer ${few})
  cmake_language(CALL ${add_short_test} ${prefix}/riscv64 ${riscv64} "--mode=--tier hot")
  cmake_language(CALL ${add_short_test} ${prefix}/riscv64/vectors ${vectors} --effort 4 --processor vlen=256
                 "--mode=--tier hot")
  cmake_language(CALL ${add_short_test} ${prefix}/aarch64 ${aarch64} --words 3 --sequences 200
                 "--mode=--cache off --tier hot")
  add_long_test(${prefix}/x86_64/all_modes ${x86})
  add_long_test(${prefix}/i686/all_modes ${x86} --code 32)
  add_long_test(${prefix}/riscv64/all_modes ${riscv64})
  add_long_test(${prefix}/riscv64/vectors/all_modes ${vectors})
  # Under emulation the interpreter needs over twenty minutes for all the cases, so it gets fewer.
  add_long_test(${prefix}/aarch64/compiled ${aarch64} --compiled)
  add_long_test(${prefix}/aarch64/interpreted ${aarch64} --words 1 --sequences 100 "--mode=--cache off --interpret")
  set_tests_properties(${prefix}/x86_64 ${prefix}/x86_64/all_modes ${prefix}/i686 ${prefix}/i686/all_modes
                       PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

add_differential_tests(differential ${transom_command} add_quick_test)
if(second_processor)
  add_emulated(${transom_command}-${second_processor} transom -cpu ${second_processor})
  add_differential_tests(differential/${second_processor} ${transom_command}-${second_processor} add_long_test)
endif()

add_quick_test(memory_order python3 ${tests}/cross/memory_order_test.py ${transom_command})
add_long_test(system/software python3 ${tests}/system/host_software_test.py ${transom_command})

add_long_test(windows/wine python3 ${tests}/windows/wine_test.py ${native}/bin/transom OtherHosts.test_emulated_builds)
set_tests_properties(windows/wine PROPERTIES ENVIRONMENT OTHER_TRANSOMS=${transom_command})

# With the rudest clean call before every instruction.
set(probe ${PROJECT_BINARY_DIR}/emulated/probe)
transom_add_tool(probe ${tests}/instrument/probe.cpp)
add_dependencies(unit_tests probe)
add_emulated(${probe} probe)
add_long_test(clean_calls/differential/riscv64 python3 ${tests}/guest/riscv64/differential_test.py ${probe}
              "--mode=--tier hot")
add_long_test(clean_calls/differential/x86_64 ${native}/bin/x86_64_differential --transom ${probe} --seconds 600
              --variants 1 --states 1 --sequences 100 --modes hot --forgive copies,granules,qemu)
foreach(guest riscv64 x86_64)
  add_long_test(clean_calls/${guest} python3 ${tests}/instrument/tools_test.py ${transom_command} ${probe}
                ${native}/tests/programs/${guest} Interface.test_a_long_straight_block Interface.test_events_and_wrapping
                InstructionCount.test_known_counts)
endforeach()

# On the host's real kernel, in an emulated machine.
if(NOT lacks_debian_kernel)
  set(kernel_test python3 ${tests}/system/kernel_test.py ${TRANSOM_HOST} $<TARGET_FILE:transom> ${native}/tests/programs)
  add_quick_test(kernel/shell ${kernel_test} ${guests} --only ^shell$ --seconds 200)
  foreach(guest IN LISTS guests)
    add_long_test(kernel/${guest} ${kernel_test} ${guest})
  endforeach()
  add_long_test(kernel/wine ${kernel_test} i686 --wine --only ^wine$ --seconds 1800)
endif()

if(TRANSOM_HOST STREQUAL "aarch64")
  add_long_test(kernel/devices python3 ${tests}/system/devices_test.py $<TARGET_FILE:transom>)
endif()

# These programs need more of Linux than QEMU's user mode has, so only the real kernel runs them.
set(beyond_qemu
    exec_family exec_self program_link spawn_errors tight_limits # It cannot execute a program of the host's kind.
    exec_long_arguments large_stack published_code text_busy # The same.
    deny_write_execute vector_control # The same.
    address_ceiling sealed_and_remapped # It has no io_setup and no remap_file_pages.
    core_dontdump # It writes core files of its own.
    exec_in_empty_root # It has threads of its own, so the kernel refuses a user namespace.
    clone_flags killed_sharers task_family # It refuses most combinations of clone's flags.
    changing_code # Its vfork shares no memory, and it has no process_vm_writev.
    clocks_timers # It has no timers on a thread's processor time.
    flat_memory # Its own translations count as resident memory.
    memory_limits # It has no mlockall, and stacks do not grow.
    neighbouring_pages # It checks all of a buffer in advance, and ignores advice for a fork.
    proc_agreement proc_news proc_views # It makes up /proc/self/stat, maps and smaps.
    io_ring restartable_sequences user_faults # It has none of their calls.
    other_process # It has no process_vm_writev, and makes up the auxiliary vector.
    seccomp_actions seccomp_filters # It has no seccomp.
    trace_calls trace_debug_registers trace_events trace_registers trace_signals # It has no ptrace.
    trace_without_waiting # The same.
    robust_mutex # It has no robust lists.
    fault_details tagged_pointers traps # It loses the address of a non-canonical access.
    sent_faults signal_masks) # It takes a fault signal that was sent for a fault of its own.
if(has_40_bit_addresses)
  list(APPEND beyond_qemu claimed_space)
endif()
# These repeat their work for long enough to make it hot.
set(slow atomic_contention dead_flags lazy_flags longjmp_coroutines shift_flags thread_cancel unflushed_code)

foreach(name folder_positions local_segments segment_checks socket_multiplexer thread_areas wrapping x87_precision)
  add_quick_test(program/i686/${name} ${transom_command} --cache off ${native}/tests/programs/i686/${name})
endforeach()

foreach(guest IN LISTS guests)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${tests}/programs/*.c)
  list(FILTER sources EXCLUDE REGEX "/tools/[^/]*$")
  list(FILTER sources INCLUDE REGEX "/[^./]+(\\.${guest})?\\.c$")
  foreach(source IN LISTS sources)
    get_filename_component(name ${source} NAME_WE)
    set(test program/${guest}/${name} ${transom_command} --cache off ${native}/tests/programs/${guest}/${name})
    if(NOT name IN_LIST beyond_qemu AND NOT name IN_LIST slow)
      add_long_test(clean_calls/${guest}/${name} ${probe} ${native}/tests/programs/${guest}/${name})
    endif()
    # The two other guests have run the common programs by then.
    if(name IN_LIST slow OR (guest STREQUAL aarch64 AND NOT name IN_LIST beyond_qemu AND NOT source MATCHES /isa/))
      add_long_test(${test})
    elseif(NOT name IN_LIST beyond_qemu)
      add_quick_test(${test})
    endif()
  endforeach()

  # QEMU's -R gives the translator the 256 GiB of a RISC-V host with Sv39, the least of any.
  if(has_40_bit_addresses)
    continue()  # The executable's fixed place lies above that.
  endif()
  foreach(name altstack_overflow code_reload fork_threads segv_precise_state)
    add_quick_test(small_address_space/${guest}/${name} ${qemu} -R 256G $<TARGET_FILE:transom> --cache off
                   ${native}/tests/programs/${guest}/${name})
  endforeach()
endforeach()

# With Zama16b, QEMU makes any misaligned atomic without a fault, and not atomically for other processes.
if(TRANSOM_HOST STREQUAL "riscv64")
  set_tests_properties(program/x86_64/split_updates clean_calls/x86_64/split_updates
                       PROPERTIES ENVIRONMENT QEMU_CPU=max,zama16b=false)
endif()
