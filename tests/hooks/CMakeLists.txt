# The very objects that users get, plus the hooks.
add_library(test_hooks OBJECT hooks.cpp)
set_target_properties(test_hooks PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
target_include_directories(test_hooks PRIVATE
  .. "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/src")
openaclnn_warnings(test_hooks)

openaclnn_library(openaclnn_testing SHARED $<TARGET_OBJECTS:test_hooks>)
openaclnn_library(openaclnn_testing_static STATIC $<TARGET_OBJECTS:test_hooks>)
target_include_directories(openaclnn_testing INTERFACE ..)
target_include_directories(openaclnn_testing_static INTERFACE ..)
