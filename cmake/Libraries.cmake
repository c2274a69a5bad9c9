# Defines the static libraries `fmt` and `zydis`. Debian ships only shared ones, so they are compiled from its source
# packages, which scripts/fetch-source keeps in the user's cache folder.

# Sets the cache variable to the folder of a source package, unless it already names one.
function(find_source variable package)
  if(NOT IS_DIRECTORY "${${variable}}")
    execute_process(COMMAND ${PROJECT_SOURCE_DIR}/scripts/fetch-source ${package}
                    OUTPUT_VARIABLE folder OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    set(${variable} ${folder} CACHE PATH "The unpacked source of ${package}" FORCE)
  endif()
endfunction()

find_source(TRANSOM_FMT_SOURCE fmtlib)
find_source(TRANSOM_ZYDIS_SOURCE zydis)
find_source(TRANSOM_ZYCORE_SOURCE zycore-c)

# Used header-only, fmt would add three seconds to every file that formats. The fixed separator keeps locales out.
add_library(fmt STATIC ${TRANSOM_FMT_SOURCE}/src/format.cc)
target_include_directories(fmt SYSTEM PUBLIC $<BUILD_INTERFACE:${TRANSOM_FMT_SOURCE}/include>)
target_compile_definitions(fmt PUBLIC "FMT_STATIC_THOUSANDS_SEPARATOR=','")
target_compile_options(fmt PRIVATE -w -fno-exceptions -fno-stack-protector -ffunction-sections -fdata-sections)
# It also goes into the shared JIT library, and names `stderr`. With all else hidden, its code stays as good.
target_compile_options(fmt PRIVATE -fPIC -fvisibility=hidden)

# Zydis's tables point at 2,200 names, and a static-pie would relocate each at every start. With the characters
# inside the entries, the tables stay read-only and untouched.
set(zydis_overrides ${PROJECT_BINARY_DIR}/zydis)
file(READ ${TRANSOM_ZYDIS_SOURCE}/include/Zydis/ShortString.h short_string)
string(REPLACE "const char* data;" "char data[23];" short_string "${short_string}")
file(CONFIGURE OUTPUT ${zydis_overrides}/Zydis/ShortString.h CONTENT "${short_string}" @ONLY)
# Zycore refuses a processor that it does not know, though it only asks whether words have 64 bits.
file(READ ${TRANSOM_ZYCORE_SOURCE}/include/Zycore/Defines.h defines)
string(REPLACE "error \"Unsupported architecture detected\"" "define ZYAN_PPC64" defines "${defines}")
file(CONFIGURE OUTPUT ${zydis_overrides}/Zycore/Defines.h CONTENT "${defines}" @ONLY)

file(GLOB zydis_sources ${TRANSOM_ZYDIS_SOURCE}/src/*.c)
add_library(zydis STATIC ${zydis_sources})
set(zydis_includes ${zydis_overrides} ${TRANSOM_ZYDIS_SOURCE}/include ${TRANSOM_ZYCORE_SOURCE}/include)
target_include_directories(zydis SYSTEM PUBLIC "$<BUILD_INTERFACE:${zydis_includes}>")
target_include_directories(zydis PRIVATE ${TRANSOM_ZYDIS_SOURCE}/src)
target_compile_definitions(zydis PUBLIC ZYDIS_STATIC_BUILD ZYCORE_STATIC_BUILD PRIVATE NDEBUG)
target_compile_options(zydis PRIVATE -O2 -w -fno-sanitize=all -fno-stack-protector -ffunction-sections -fdata-sections)
# One translation unit lets the decoder inline its table lookups.
set_target_properties(zydis PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 EXPORT_COMPILE_COMMANDS OFF)
list(FILTER zydis_sources INCLUDE REGEX "/(Formatter|Encoder)[A-Za-z]*\\.c$")
set_source_files_properties(${zydis_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
