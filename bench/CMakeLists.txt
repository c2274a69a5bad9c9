find_package(absl REQUIRED)

add_executable(range_map_bench EXCLUDE_FROM_ALL range_map.cpp)
target_link_libraries(range_map_bench PRIVATE transom_core absl::btree)
