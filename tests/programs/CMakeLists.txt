# Self-checking guest programs. NAME.c serves every guest, and NAME.GUEST.c only that one. Each runs as translated code
# and interpreted, and natively where the host can, which shows that it expects the right thing. Those in tools/ serve
# the command line tests instead.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
file(GLOB headers CONFIGURE_DEPENDS *.h)
set(flags -O2 -D_GNU_SOURCE -fasynchronous-unwind-tables -pthread -I${CMAKE_CURRENT_SOURCE_DIR})

# For missing_calls.h. Container runtimes hide clone3, and mseal came with Linux 6.10.
include(CheckCSourceRuns)
set(CMAKE_REQUIRED_QUIET ON)
set(optional_calls clone3 mseal remap_file_pages rseq userfaultfd io_uring_setup)
set(optional_numbers 435 462 216 SYS_rseq SYS_userfaultfd 425)
foreach(call number IN ZIP_LISTS optional_calls optional_numbers)
  check_c_source_runs("#include <errno.h>\n#include <sys/syscall.h>\n#include <unistd.h>
                       int main(void) { return syscall(${number}, 0L, 0L, 0L, 0L, 0L) == 0 || errno != ENOSYS; }"
                      HOST_LACKS_${call})
  if(HOST_LACKS_${call})
    string(APPEND missing_calls ${call},)
  endif()
endforeach()
if(missing_calls)
  list(APPEND flags -DMISSING_CALLS=\"${missing_calls}\")
endif()

function(add_guest_program guest source program)
  add_custom_command(OUTPUT ${program} DEPENDS ${source} ${headers}
                     COMMAND ${guest}-linux-gnu-gcc ${flags} ${ARGN} ${source} -lm -o ${program} VERBATIM)
  target_sources(${guest}_programs PRIVATE ${program})
endfunction()

function(add_program_test name)
  add_test(NAME program/${name} COMMAND ${ARGN})
  # One that ends without a word has not reached its verdict.
  set_tests_properties(program/${name} PROPERTIES TIMEOUT 120 ENVIRONMENT TRANSOM_CACHE=off FAIL_REGULAR_EXPRESSION ^$)
endfunction()

include(Narrow.cmake)
# Their calls are not offered on a host with larger pages.
set(needs_small_pages io_ring restartable_sequences user_faults)

# The translator has all of PR_SET_MDWE on any kernel.
set(beyond_kernel)
if(CMAKE_HOST_SYSTEM_VERSION VERSION_LESS 6.7)
  set(beyond_kernel deny_write_execute)
endif()

foreach(guest IN LISTS TRANSOM_GUESTS ITEMS i686)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${guest})
  file(MAKE_DIRECTORY ${folder})
  add_custom_target(${guest}_programs ALL)
  foreach(source IN LISTS sources)
    get_filename_component(name ${source} NAME_WE)
    get_filename_component(suffix ${source} EXT)
    if(suffix MATCHES "^(\\.${guest})?\\.c$" AND NOT (guest STREQUAL i686 AND name IN_LIST needs_64_bits))
      add_guest_program(${guest} ${source} ${folder}/${name} -static)
      if(NOT source MATCHES "/tools/[^/]*$")
        add_program_test(${guest}/${name} $<TARGET_FILE:transom> ${folder}/${name})
        add_program_test(${guest}/${name}/interpreted $<TARGET_FILE:transom> --interpret ${folder}/${name})
        # Each of that one's rounds is slow with large pages. A tool keeps a record for each address.
        set(rounds)
        set(rounds_with_tool)
        if(name STREQUAL flat_memory)
          set(rounds 2000)
          set(rounds_with_tool 40000 64)
        endif()
        set(page_sizes 16K 64K)
        if(name IN_LIST needs_small_pages)
          set(page_sizes)
        endif()
        foreach(size IN LISTS page_sizes)
          add_program_test(${guest}/${name}/${size} $<TARGET_FILE:transom> --host-page-size ${size} ${folder}/${name}
                           ${rounds})
        endforeach()
        if(name STREQUAL restartable_sequences)
          # Sections are found in lifted code, to which a tool adds.
          add_program_test(${guest}/${name}/with_tool $<TARGET_FILE:probe> ${folder}/${name})
          add_program_test(${guest}/${name}/counted $<TARGET_FILE:transom> --tool inscount ${folder}/${name})
        endif()
        add_test(NAME clean_calls/${guest}/${name} COMMAND probe ${folder}/${name} ${rounds_with_tool})
        set_tests_properties(clean_calls/${guest}/${name} PROPERTIES LABELS long TIMEOUT 600)
        if(guest MATCHES "x86_64|i686" AND NOT name IN_LIST beyond_kernel)
          add_program_test(${guest}/${name}/native ${folder}/${name})
        endif()
      endif()
    endif()
  endforeach()
endforeach()

add_program_test(x86_64/dead_flags/hot $<TARGET_FILE:transom> --tier hot ${CMAKE_CURRENT_BINARY_DIR}/x86_64/dead_flags)
add_program_test(i686/wrapping/hot $<TARGET_FILE:transom> --tier hot ${CMAKE_CURRENT_BINARY_DIR}/i686/wrapping)

foreach(guest IN LISTS TRANSOM_GUESTS)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${guest})
  add_guest_program(${guest} ${CMAKE_CURRENT_SOURCE_DIR}/tools/act.c ${folder}/act_dynamic)
  add_program_test(${guest}/user_faults/small_cache $<TARGET_FILE:transom> --code-cache 1M ${folder}/user_faults)
  foreach(suite command_line qemu_options roots memory_cache limits)
    add_program_test(${guest}/${suite} python3 ${CMAKE_CURRENT_SOURCE_DIR}/${suite}_test.py $<TARGET_FILE:transom>
                     ${folder})
  endforeach()
  add_test(NAME program/${guest}/many_kills COMMAND transom ${folder}/killed_sharers 5000 2000)
  add_test(NAME program/${guest}/many_kills/with_tool COMMAND probe ${folder}/killed_sharers 5000 200)
  set_tests_properties(program/${guest}/many_kills program/${guest}/many_kills/with_tool PROPERTIES LABELS long)
  add_program_test(${guest}/restricted_host python3 ${PROJECT_SOURCE_DIR}/tests/engine/restricted_host_test.py
                   $<TARGET_FILE:transom> ${folder})
  set(cache_test python3 ${PROJECT_SOURCE_DIR}/tests/engine/disk_cache_test.py $<TARGET_FILE:transom> ${folder})
  add_program_test(${guest}/disk_cache ${cache_test} Placement Neighbours Reuse Robustness Folder Tool
                   Programs.test_some)
  add_test(NAME program/${guest}/all_warm COMMAND ${cache_test} Programs.test_all)
  set_tests_properties(program/${guest}/all_warm PROPERTIES LABELS long)
endforeach()
add_program_test(i686/disk_cache python3 ${PROJECT_SOURCE_DIR}/tests/engine/disk_cache_test.py $<TARGET_FILE:transom>
                 ${CMAKE_CURRENT_BINARY_DIR}/i686 Placement)
