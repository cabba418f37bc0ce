target_sources(operator_tests PRIVATE random_calls_test.cpp)
target_link_libraries(operator_tests PRIVATE openaclnn_model)

# These switch strict mode on and off, so they cannot share the device that operator_tests holds.
openaclnn_test_executable(race_tests "call_sequences;openaclnn_testing;GTest::gtest_main"
  random_sequences_test.cpp random_views_test.cpp)
openaclnn_test(races race_tests OPENACLNN_BACKEND=cpu)
