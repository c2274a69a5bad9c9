# The toolchain file for the host that TRANSOM_HOST names. scripts/cross unpacks its compiler.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES TRANSOM_HOST)
set(CMAKE_SYSTEM_NAME Linux)
string(REGEX REPLACE "el$" "" CMAKE_SYSTEM_PROCESSOR ${TRANSOM_HOST})  # As uname has it.

set(roots $ENV{HOME}/.cache/transom-dev/roots)
if(NOT "$ENV{XDG_CACHE_HOME}" STREQUAL "")
  set(roots $ENV{XDG_CACHE_HOME}/transom-dev/roots)
endif()
set(CMAKE_SYSROOT ${roots}/toolchain-${TRANSOM_HOST})
if(NOT EXISTS ${CMAKE_SYSROOT}/relocated)
  message(FATAL_ERROR "There is no compiler for ${TRANSOM_HOST} yet: run scripts/cross ${TRANSOM_HOST}")
endif()

file(GLOB CMAKE_C_COMPILER ${CMAKE_SYSROOT}/usr/bin/${TRANSOM_HOST}-linux-gnu*-gcc-[0-9][0-9])
file(GLOB CMAKE_CXX_COMPILER ${CMAKE_SYSROOT}/usr/bin/${TRANSOM_HOST}-linux-gnu*-g++-[0-9][0-9])
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_CROSSCOMPILING_EMULATOR ${roots}/qemu/usr/bin/qemu-${TRANSOM_HOST})
