file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS *.cpp *.S)
list(FILTER core_sources EXCLUDE REGEX "/src/(cli/|jit/|lines/|tools/built_in)")
# An x86-64 build has every back end, for their tests. The executable links only its own.
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  list(FILTER core_sources EXCLUDE REGEX "/src/host/[^/]+/")
  file(GLOB own_backend CONFIGURE_DEPENDS host/${CMAKE_SYSTEM_PROCESSOR}/*.cpp host/${CMAKE_SYSTEM_PROCESSOR}/*.S)
  if(shared_backend)
    file(GLOB shared_backend CONFIGURE_DEPENDS host/${shared_backend}/*.cpp)
  endif()
  list(APPEND core_sources ${own_backend} ${shared_backend})
endif()
if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/host/${CMAKE_SYSTEM_PROCESSOR}/backend.h)
  set_property(SOURCE host/native.cpp PROPERTY COMPILE_DEFINITIONS NATIVE=${CMAKE_SYSTEM_PROCESSOR}
               NATIVE_BACKEND="host/${CMAKE_SYSTEM_PROCESSOR}/backend.h")
endif()

function(add_core_library name)
  add_library(${name} STATIC ${ARGN})
  target_include_directories(${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>
                                            $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                             $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/support/host/${CMAKE_SYSTEM_PROCESSOR}>)
  target_link_libraries(${name} PUBLIC fmt zydis supc++)
  target_compile_definitions(${name} PUBLIC XBYAK_NO_EXCEPTION)
  # Guest threads are raw clones: nothing may lean on libc's thread-local state.
  target_compile_options(${name} PRIVATE -fno-stack-protector -ffunction-sections -fdata-sections
                         $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions -fno-threadsafe-statics>)
  # Reading these for each file would be a third of the build.
  target_precompile_headers(${name} PRIVATE <algorithm> <array> <atomic> <bit> <functional> <map> <memory> <optional>
                                            <set> <span> <string> <vector> <fmt/core.h>)
endfunction()

add_core_library(transom_core ${core_sources})
# Each guest instruction passes through these many times, in loops over operands that are best unrolled.
set_source_files_properties(ir/builder.cpp ir/folding.cpp ir/passes/liveness.cpp codegen/allocator.cpp
                            codegen/allocator_edges.cpp codegen/side_table.cpp
                            PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3> SKIP_PRECOMPILE_HEADERS ON)

# The JIT library has its own build of the compiler, as the code that suits a shared object would slow the translator.
set(for_shared_objects -fPIC -fno-semantic-interposition)
set(compiler_sources ${core_sources})
list(FILTER compiler_sources INCLUDE REGEX "/src/(ir/|codegen/|support/|host/native|host/${CMAKE_SYSTEM_PROCESSOR}/)")
add_core_library(transom_compiler ${compiler_sources} ${shared_backend})
target_compile_options(transom_compiler PRIVATE ${for_shared_objects} -fvisibility=hidden)

file(GLOB jit_sources CONFIGURE_DEPENDS jit/*.cpp)
add_library(transom_jit STATIC ${jit_sources})
add_library(Transom::jit ALIAS transom_jit)
set_target_properties(transom_jit PROPERTIES EXPORT_NAME jit)
target_include_directories(transom_jit PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(transom_jit PUBLIC cxx_std_20)
target_compile_options(transom_jit PRIVATE ${for_shared_objects} -fstack-clash-protection -ffunction-sections
                                           -fdata-sections)
target_link_libraries(transom_jit PRIVATE transom_compiler)

# The C interface. As objects, it also serves the tests that are linked statically.
file(GLOB jit_c_sources CONFIGURE_DEPENDS jit/c/*.cpp)
add_library(transom_jit_c_objects OBJECT ${jit_c_sources})
target_include_directories(transom_jit_c_objects PRIVATE .)
target_compile_options(transom_jit_c_objects PRIVATE ${for_shared_objects})
target_link_libraries(transom_jit_c_objects PUBLIC transom_jit)

add_library(transom_jit_c SHARED)
add_library(Transom::jit_c ALIAS transom_jit_c)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/jit/c/exports.map)
set_target_properties(transom_jit_c PROPERTIES EXPORT_NAME jit_c OUTPUT_NAME transom-jit SOVERSION 0
                                               LINK_DEPENDS ${exports})
target_include_directories(transom_jit_c PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(transom_jit_c PRIVATE transom_jit_c_objects)
# With -Bsymbolic it keeps its own list for gdb, which its own lock guards.
target_link_options(transom_jit_c PRIVATE LINKER:--version-script=${exports},--gc-sections,-z,defs,-Bsymbolic)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_library(transom_tool STATIC ${cli_sources})
add_library(Transom::tool ALIAS transom_tool)
set_target_properties(transom_tool PROPERTIES EXPORT_NAME tool)
target_compile_definitions(transom_tool PRIVATE TRANSOM_VERSION="${PROJECT_VERSION}")
target_compile_options(transom_tool PRIVATE -fno-exceptions -ffunction-sections -fdata-sections)
target_link_libraries(transom_tool PUBLIC transom_core)
target_link_options(transom_tool INTERFACE ${static_link_options})

include(../cmake/AddTool.cmake)
transom_add_tool(transom tools/built_in.cpp)
foreach(name transom-binfmt transom-cache)
  add_custom_command(TARGET transom POST_BUILD
                     COMMAND ${CMAKE_COMMAND} -E create_symlink transom ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name})
endforeach()
# It runs after the guest, as an ordinary program. A cross compiler has no libdw.
if(NOT CMAKE_CROSSCOMPILING)
  file(GLOB lines_sources CONFIGURE_DEPENDS lines/*.cpp)
  add_executable(transom-lines ${lines_sources})
  target_link_libraries(transom-lines PRIVATE transom_core dw)
  target_link_options(transom-lines PRIVATE -Wl,--gc-sections)
endif()
configure_file(../packaging/transom-root ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/transom-root COPYONLY)
