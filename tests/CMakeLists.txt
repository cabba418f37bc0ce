find_package(GTest 1.12 CONFIG REQUIRED)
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

openaclnn_test_executable(operator_tests openaclnn_testing ops/main.cpp)
openaclnn_test(operators operator_tests OPENACLNN_BACKEND=cpu)
set_tests_properties(operators PROPERTIES LABELS operators)
openaclnn_test(strict_operators operator_tests OPENACLNN_BACKEND=cpu OPENACLNN_STRICT=1)

foreach(folder model property npu bench)
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt")
    add_subdirectory(${folder})
  endif()
endforeach()
