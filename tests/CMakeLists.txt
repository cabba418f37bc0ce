include(../cmake/googletest.cmake)
find_package(Threads REQUIRED)

# It links no library: each executable chooses between openaclnn and openaclnn_testing.
add_library(test_support OBJECT
  support/call.cpp support/dtypes.cpp support/matchers.cpp support/process.cpp support/tensor.cpp)
target_include_directories(test_support PUBLIC . "${PROJECT_SOURCE_DIR}/include")
target_compile_features(test_support PUBLIC cxx_std_20)
# Optimising test code takes far longer than running it.
target_compile_options(test_support PUBLIC -O0)
target_link_libraries(test_support PUBLIC GTest::gmock GTest::gtest Threads::Threads)
openaclnn_warnings(test_support)

# openaclnn_test_executable(<name> <library> <source>...)
function(openaclnn_test_executable name library)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE test_support ${library})
  openaclnn_warnings(${name})
endfunction()

# openaclnn_test(<name> <executable> [<VARIABLE=value>...]): one run of a whole executable.
function(openaclnn_test name executable)
  add_test(NAME ${name} COMMAND ${executable} --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${ARGN}" TIMEOUT 900)
endfunction()

openaclnn_test_executable(operator_tests openaclnn_testing
  ops/main.cpp
  ops/foreach_copy_test.cpp
  ops/foreach_rules_test.cpp
  ops/foreach_sub_scalar_test.cpp
  ops/put_test.cpp
  ops/quantised_product_test.cpp
  ops/set_shape_test.cpp
  ops/stack_test.cpp
  ops/zero_test.cpp
  ops/phase_one_test.cpp
  ops/phase_two_test.cpp
  ops/overlap_test.cpp
  ops/rebinding_test.cpp
  ops/every_path.cpp
  ops/cpu_broadcast_paths_test.cpp
  ops/cpu_paths_test.cpp
  ops/cpu_put_paths_test.cpp
  ops/cpu_stack_paths_test.cpp
  ops/cpu_transpose_paths_test.cpp
  ops/cpu_safety_test.cpp
  ops/elementary_test.cpp
  ops/cpu_values_test.cpp)
openaclnn_test(operators operator_tests OPENACLNN_BACKEND=cpu)
set_tests_properties(operators PROPERTIES LABELS operators)
openaclnn_test(strict_operators operator_tests OPENACLNN_BACKEND=cpu OPENACLNN_STRICT=1)

openaclnn_test_executable(runtime_tests "openaclnn;GTest::gtest_main;${CMAKE_DL_LIBS}"
  runtime/descriptor_test.cpp runtime/device_test.cpp runtime/library_test.cpp
  runtime/memory_test.cpp runtime/values_test.cpp support/support_test.cpp)
openaclnn_test(runtime runtime_tests OPENACLNN_BACKEND=cpu OPENACLNN_STRICT=0)

# As one unit, which reads GoogleTest's headers once.
file(GLOB strict_sources CONFIGURE_DEPENDS strict/*.cpp)
openaclnn_test_executable(strict_tests "openaclnn_testing;GTest::gtest_main" ${strict_sources})
openaclnn_join_folders(strict_tests ${strict_sources})
openaclnn_test(strict strict_tests OPENACLNN_BACKEND=cpu OPENACLNN_STRICT=1)

add_subdirectory(faults)
add_subdirectory(runtime)

add_test(NAME abi_headers COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/abi/check_headers.sh"
  "${PROJECT_SOURCE_DIR}/include" "${CMAKE_C_COMPILER}" "${CMAKE_CXX_COMPILER}")
add_test(NAME abi_library COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/abi/check_library.sh"
  $<TARGET_FILE:openaclnn> "${PROJECT_SOURCE_DIR}/include" "${CMAKE_C_COMPILER}" "${CMAKE_NM}"
  "${CMAKE_READELF}")
set_tests_properties(abi_headers abi_library PROPERTIES LABELS abi)

add_subdirectory(model)
add_subdirectory(property)
add_subdirectory(npu)
add_subdirectory(run)
add_subdirectory(bench)

add_test(NAME eigen_symbols COMMAND "${CMAKE_COMMAND}" "-DNM=${CMAKE_NM}"
  "-DOBJECTS=$<FILTER:$<TARGET_OBJECTS:openaclnn_objects>,INCLUDE,/cpu/matmul/eigen/>"
  -P "${CMAKE_CURRENT_SOURCE_DIR}/eigen_symbols.cmake")
