# With OPENACLNN_FUZZING_ENGINE the targets link that engine. Without, they get a plain main that
# replays files, and each corpus is a test.
set(OPENACLNN_FUZZING_ENGINE "" CACHE STRING "Linker arguments of a fuzzing engine")
separate_arguments(engine UNIX_COMMAND "${OPENACLNN_FUZZING_ENGINE}")

# Only the library's branches guide the engine, and not those of its kernels, which have a copy for
# each type and instruction set. Tracing comparisons would not pay, as few bytes of an input reach
# the library as they are.
if(engine AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  add_compile_options(-fno-sanitize=fuzzer-no-link -fno-profile-instr-generate -fno-coverage-mapping)
  target_compile_options(openaclnn_objects PRIVATE
    -fno-sanitize-coverage=trace-cmp,indirect-calls,stack-depth)
  file(GLOB_RECURSE kernels ${PROJECT_SOURCE_DIR}/src/cpu/*.cpp)
  list(FILTER kernels INCLUDE REGEX "/(kernels|generated|eigen)/[^/]*$|_kernels\\.cpp$")
  set_property(SOURCE ${kernels} TARGET_DIRECTORY openaclnn_objects APPEND PROPERTY
    COMPILE_OPTIONS -fno-sanitize=fuzzer-no-link)
endif()

if(NOT TARGET openaclnn_model)
  add_subdirectory(../tests/model model)
endif()

if(NOT engine)
  # Optimising the targets takes far longer than replaying the corpus.
  add_compile_options(-O0)
endif()

add_library(fuzz_support STATIC
  support/buffers.cpp support/descriptors.cpp support/environment.cpp support/goals.cpp
  support/operator_choice.cpp support/values.cpp)
target_include_directories(fuzz_support PUBLIC .)
target_link_libraries(fuzz_support PUBLIC openaclnn_model)
openaclnn_warnings(fuzz_support)

# tests/property runs these too.
file(GLOB sequence_sources CONFIGURE_DEPENDS sequences/*.cpp)
add_library(call_sequences STATIC ${sequence_sources})
target_link_libraries(call_sequences PUBLIC fuzz_support)
openaclnn_warnings(call_sequences)

add_library(fuzz_entry OBJECT support/target.cpp)
if(NOT engine)
  target_sources(fuzz_entry PRIVATE support/replay_main.cpp)
endif()
target_link_libraries(fuzz_entry PUBLIC fuzz_support)
openaclnn_warnings(fuzz_entry)

add_custom_target(fuzzers)
file(GLOB sources CONFIGURE_DEPENDS targets/*.cpp)
foreach(source IN LISTS sources ITEMS operators.cpp)
  cmake_path(GET source STEM name)
  add_executable(fuzz_${name} ${source})
  target_link_libraries(fuzz_${name} PRIVATE
    fuzz_entry call_sequences fuzz_support openaclnn_model openaclnn_testing_static ${engine})
  openaclnn_warnings(fuzz_${name})
  add_dependencies(fuzzers fuzz_${name})
endforeach()

# The target of a file of spec/ is fuzz_operators under another name, which saves linking each.
file(GLOB groups CONFIGURE_DEPENDS ../spec/*.toml)
list(FILTER groups EXCLUDE REGEX "/common\\.toml$")
foreach(source IN LISTS sources groups)
  cmake_path(GET source STEM name)
  set(program fuzz_${name})
  if(source IN_LIST groups)
    set(program fuzz_operators)
    file(CREATE_LINK fuzz_operators ${CMAKE_CURRENT_BINARY_DIR}/fuzz_${name} SYMBOLIC)
  endif()
  if(NOT engine AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/corpus/${name})
    add_test(NAME fuzz_${name} COMMAND ${program} ${CMAKE_CURRENT_SOURCE_DIR}/corpus/${name})
    set_tests_properties(fuzz_${name} PROPERTIES LABELS corpus)
  endif()
endforeach()
