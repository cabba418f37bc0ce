openaclnn_test_executable(load_tests "openaclnn_testing;GTest::gtest_main" load_test.cpp)
openaclnn_test(load load_tests OPENACLNN_BACKEND=cpu OPENACLNN_STRICT=0)

# ThreadSanitizer neither lets a program replace operator new nor combines with AddressSanitizer.
if(CMAKE_CXX_FLAGS MATCHES "sanitize=thread")
  return()
endif()

openaclnn_test_executable(allocation_tests "openaclnn_model;openaclnn_testing;GTest::gtest_main"
  allocation_test.cpp heap.cpp)
openaclnn_test(allocation allocation_tests)

include(CheckCSourceRuns)
set(CMAKE_REQUIRED_FLAGS -fsanitize=address)
if(NOT CMAKE_CROSSCOMPILING)
  check_c_source_runs("int main(void) { return 0; }" OPENACLNN_ASAN_WORKS)
endif()
if(NOT OPENACLNN_ASAN_WORKS)
  message(STATUS "No AddressSanitizer: not testing that it sees the mistakes of users")
  return()
endif()

add_executable(user_mistakes user_mistakes.c)
target_compile_options(user_mistakes PRIVATE -fsanitize=address)
target_link_options(user_mistakes PRIVATE -fsanitize=address)
target_link_libraries(user_mistakes PRIVATE openaclnn)
set_target_properties(user_mistakes PROPERTIES LINKER_LANGUAGE CXX)
openaclnn_warnings(user_mistakes)

# expect_report(<mistake> <regular expression>)
function(expect_report mistake report)
  add_test(NAME user_mistake_${mistake} COMMAND user_mistakes ${mistake})
  set_tests_properties(user_mistake_${mistake} PROPERTIES
    ENVIRONMENT OPENACLNN_BACKEND=cpu PASS_REGULAR_EXPRESSION "${report}")
endfunction()

expect_report(none "^$")
expect_report(leak "LeakSanitizer: detected memory leaks.* in (9|10) object")
expect_report(overrun "AddressSanitizer: heap-buffer-overflow")
expect_report(use_after_free "AddressSanitizer: heap-use-after-free")
