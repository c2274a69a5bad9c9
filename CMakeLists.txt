cmake_minimum_required(VERSION 3.22)
project(Transom VERSION 0.1.0 LANGUAGES C CXX ASM)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_FLAGS_SANITIZE "-g1 -fsanitize=address,undefined -fno-sanitize-recover=all")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)

add_compile_options(-fPIE -Wall -Wextra -Wno-missing-field-initializers)
option(TRANSOM_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
if(TRANSOM_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()

include(cmake/Zydis.cmake)
add_subdirectory(src)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
