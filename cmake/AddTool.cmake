# transom_add_tool(NAME SOURCE...) makes a translator with one tool in it, from sources that define make_tool.
function(transom_add_tool name)
  add_executable(${name} ${ARGN})
  target_compile_features(${name} PRIVATE cxx_std_20)
  # Guest threads have no thread-local state of their own.
  target_compile_options(${name} PRIVATE -fPIE -fno-exceptions -fno-stack-protector -fno-threadsafe-statics)
  target_link_libraries(${name} PRIVATE Transom::tool)
  target_link_options(${name} PRIVATE -Wl,--gc-sections,--build-id)
endfunction()
