cmake_minimum_required(VERSION 3.22)
project(Transom VERSION 0.1.0 LANGUAGES C CXX ASM)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_FLAGS_SANITIZE "-g1 -fsanitize=address,undefined -fno-sanitize-recover=all")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)

add_compile_options(-fPIE -Wall -Wextra -Wno-missing-field-initializers)
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_compile_options(-fsigned-char)
endif()
# Static, to work in an empty root; position-independent, to leave the low addresses to the guest.
set(static_link_options -static-pie)
set(debian_architecture ${CMAKE_SYSTEM_PROCESSOR})
# A host may change those two, add compiler options, and name `shared_backend`, a folder that its back end builds on.
include(src/host/${CMAKE_SYSTEM_PROCESSOR}/Host.cmake OPTIONAL)
option(TRANSOM_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
if(TRANSOM_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()

include(cmake/Libraries.cmake)
add_subdirectory(src)
add_subdirectory(languages)

# Writes a script that runs a target under QEMU, with the further arguments as its options.
function(add_emulated script target)
  list(JOIN ARGN " " options)
  file(GENERATE OUTPUT ${script}
       CONTENT "#!/bin/sh\nexec '${CMAKE_CROSSCOMPILING_EMULATOR}' ${options} '$<TARGET_FILE:${target}>' \"$@\"\n"
       FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endfunction()

# One word that starts the translator on this machine.
set(transom_command $<TARGET_FILE:transom>)
if(CMAKE_CROSSCOMPILING)
  set(transom_command ${PROJECT_BINARY_DIR}/emulated/transom)
  add_emulated(${transom_command} transom)
endif()
include(cmake/Install.cmake)

include(CTest)
if(BUILD_TESTING AND CMAKE_CROSSCOMPILING)
  add_subdirectory(tests/cross EXCLUDE_FROM_ALL)
elseif(BUILD_TESTING AND NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_subdirectory(tests/cross)
elseif(BUILD_TESTING)
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
