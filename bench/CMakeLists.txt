find_package(absl REQUIRED)

add_executable(range_map_bench EXCLUDE_FROM_ALL range_map.cpp)
target_link_libraries(range_map_bench PRIVATE transom_core absl::btree)

transom_add_tool(empty_calls empty_calls.cpp)
add_library(qemu_count MODULE qemu_count.c)
set_target_properties(empty_calls qemu_count PROPERTIES EXCLUDE_FROM_ALL ON)
