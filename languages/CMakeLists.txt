# Two compilers that use the public JIT library alone.
add_library(language_common STATIC common/characters.cpp common/command.cpp common/source.cpp)
target_include_directories(language_common PUBLIC .)
target_link_libraries(language_common PUBLIC Transom::jit)
target_compile_definitions(language_common PRIVATE TRANSOM_VERSION="${PROJECT_VERSION}")

foreach(language rubi brainfuck)
  file(GLOB sources CONFIGURE_DEPENDS ${language}/*.cpp)
  add_executable(${language} ${sources})
  target_link_libraries(${language} PRIVATE language_common)
  target_link_options(${language} PRIVATE "$<$<NOT:$<CONFIG:Sanitize>>:${static_link_options}>" -Wl,--gc-sections)
endforeach()
