target_sources(runtime_tests PRIVATE options_test.cpp virtual_memory_test.cpp weights_test.cpp)
if(TARGET openaclnn_cann)
  target_sources(runtime_tests PRIVATE tree_test.cpp)
  set_property(SOURCE tree_test.cpp TARGET_DIRECTORY runtime_tests
    PROPERTY COMPILE_DEFINITIONS CANN_LIBRARY="$<TARGET_FILE:openaclnn_cann>")
  add_dependencies(runtime_tests openaclnn_cann)
endif()

openaclnn_test_executable(process_tests "openaclnn;GTest::gtest_main"
  host_test.cpp process_test.cpp system_files.cpp)
openaclnn_test(process process_tests)

# A static's guard that another thread holds at fork() stays held. core/lazy.h does without one.
add_test(NAME no_static_guards COMMAND "${CMAKE_NM}" -A --undefined-only $<TARGET_FILE:openaclnn_static>)
set_tests_properties(no_static_guards PROPERTIES FAIL_REGULAR_EXPRESSION __cxa_guard_acquire LABELS abi)
