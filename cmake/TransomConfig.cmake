include(${CMAKE_CURRENT_LIST_DIR}/TransomTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/AddTool.cmake)
