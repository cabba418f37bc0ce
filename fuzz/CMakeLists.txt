# With OPENACLNN_FUZZING_ENGINE the targets link that engine. Without, they get a plain main that
# replays files, and each corpus is a test.
set(OPENACLNN_FUZZING_ENGINE "" CACHE STRING "Linker arguments of a fuzzing engine")
separate_arguments(engine UNIX_COMMAND "${OPENACLNN_FUZZING_ENGINE}")

if(NOT TARGET openaclnn_model)
  add_subdirectory(../tests/model model)
endif()

if(engine AND CMAKE_CXX_COMPILER_ID MATCHES Clang)
  # The model's loops over elements would cost most of the time and teach the engine nothing.
  set(loops elements memory results tensor values)
  list(TRANSFORM loops REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/tests/model/\\1.cpp")
  set_source_files_properties(${loops} TARGET_DIRECTORY openaclnn_model
    PROPERTIES COMPILE_OPTIONS -fno-sanitize=fuzzer-no-link)
endif()

if(NOT engine)
  # Optimising the targets takes far longer than replaying the corpus.
  add_compile_options(-O0)
endif()

add_library(fuzz_support STATIC
  support/damage.cpp support/descriptors.cpp support/environment.cpp support/operator_call.cpp)
target_include_directories(fuzz_support PUBLIC .)
target_link_libraries(fuzz_support PUBLIC openaclnn_model)
openaclnn_warnings(fuzz_support)

add_library(fuzz_entry OBJECT support/target.cpp)
if(NOT engine)
  target_sources(fuzz_entry PRIVATE support/replay_main.cpp)
endif()
target_link_libraries(fuzz_entry PUBLIC fuzz_support)
openaclnn_warnings(fuzz_entry)

add_custom_target(fuzzers)
file(GLOB sources CONFIGURE_DEPENDS targets/*.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(fuzz_${name} ${source})
  target_link_libraries(fuzz_${name} PRIVATE
    fuzz_entry fuzz_support openaclnn_model openaclnn_testing_static ${engine})
  openaclnn_warnings(fuzz_${name})
  add_dependencies(fuzzers fuzz_${name})
  if(NOT engine)
    add_test(NAME fuzz_${name} COMMAND fuzz_${name} ${CMAKE_CURRENT_SOURCE_DIR}/corpus/${name})
    set_tests_properties(fuzz_${name} PROPERTIES LABELS corpus)
  endif()
endforeach()

target_sources(fuzz_sequences PRIVATE
  sequences/device_steps.cpp sequences/executor_steps.cpp sequences/memory_steps.cpp
  sequences/queues.cpp sequences/stream_steps.cpp sequences/world.cpp)
