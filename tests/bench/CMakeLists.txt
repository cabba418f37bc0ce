# scripts/bench builds this folder alone, against any build of the library. The main build only
# declares the targets, so that the linter knows how they are compiled.
if(TARGET openaclnn)
  set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)
  find_package(benchmark QUIET)
  find_package(Python 3.11 QUIET COMPONENTS Interpreter Development.Module)
  if(NOT benchmark_FOUND OR NOT Python_FOUND)
    return()
  endif()
else()
  cmake_minimum_required(VERSION 3.21)
  project(openaclnn_bench CXX)
  find_package(benchmark REQUIRED)
  find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
  add_library(openaclnn SHARED IMPORTED)
  set_target_properties(
    openaclnn PROPERTIES IMPORTED_LOCATION "${OPENACLNN_LIBRARY}"
                         INTERFACE_INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}/../../include")
  # The limit is that of this machine, with its widest stores.
  set_source_files_properties(native/limit.cpp PROPERTIES COMPILE_OPTIONS -march=native)
endif()

set(CMAKE_CXX_STANDARD 20)
find_package(Threads REQUIRED)

add_library(bench_driver MODULE native/builtin.cpp native/driver.cpp native/limit.cpp)
set_target_properties(bench_driver PROPERTIES CXX_VISIBILITY_PRESET default)
target_link_libraries(bench_driver PRIVATE Python::Module Threads::Threads)
# It is handed the functions of each library that it times, and so links none.
target_include_directories(bench_driver PRIVATE ../../include)

add_executable(bench_overhead native/overhead.cpp)
target_link_libraries(bench_overhead PRIVATE openaclnn benchmark::benchmark_main)

add_executable(bench_strict_scaling native/strict_scaling.cpp)
target_link_libraries(bench_strict_scaling PRIVATE openaclnn benchmark::benchmark_main)

add_executable(bench_tiny_call native/tiny_call.cpp)
target_link_libraries(bench_tiny_call PRIVATE openaclnn)
