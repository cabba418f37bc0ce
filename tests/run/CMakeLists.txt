openaclnn_test_executable(run_tests "openaclnn_model;openaclnn_testing;GTest::gtest_main"
  harness.cpp arguments_test.cpp arrays_test.cpp foreach_test.cpp property_test.cpp
  streams_test.cpp)
openaclnn_test(run run_tests OPENACLNN_BACKEND=cpu OPENACLNN_STRICT=0)
openaclnn_test(strict_run run_tests OPENACLNN_BACKEND=cpu OPENACLNN_STRICT=1)

# ThreadSanitizer does not let a program replace operator new.
if(NOT CMAKE_CXX_FLAGS MATCHES "sanitize=thread")
  target_sources(run_tests PRIVATE allocation_test.cpp ../faults/heap.cpp)
endif()

if(TARGET standin_cann)
  target_sources(run_tests PRIVATE vendor_test.cpp)
  target_link_libraries(run_tests PRIVATE standin_device)
  add_dependencies(run_tests standin_cann)
  openaclnn_test(npu_run run_tests OPENACLNN_BACKEND=npu STANDIN_CHECK_LEAKS=1
    "ASCEND_HOME_PATH=$<TARGET_FILE_DIR:standin_cann_acl_rt>/..")
  set_tests_properties(npu_run PROPERTIES LABELS npu)
endif()
