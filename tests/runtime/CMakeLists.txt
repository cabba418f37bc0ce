openaclnn_test_executable(process_tests "openaclnn;GTest::gtest_main"
  host_test.cpp process_test.cpp system_files.cpp)
openaclnn_test(process process_tests)

# A static's guard that another thread holds at fork() stays held. core/lazy.h does without one.
add_test(NAME no_static_guards COMMAND "${CMAKE_NM}" -A --undefined-only $<TARGET_FILE:openaclnn_static>)
set_tests_properties(no_static_guards PROPERTIES FAIL_REGULAR_EXPRESSION __cxa_guard_acquire LABELS abi)
