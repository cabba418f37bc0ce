# With OPENACLNN_FUZZING_ENGINE the targets link that engine. Without, they get a plain main that
# replays files, and each corpus is a test.
set(OPENACLNN_FUZZING_ENGINE "" CACHE STRING "Linker arguments of a fuzzing engine")
separate_arguments(engine UNIX_COMMAND "${OPENACLNN_FUZZING_ENGINE}")

if(NOT TARGET openaclnn_model)
  add_subdirectory(../tests/model model)
endif()

if(NOT engine)
  # Optimising the targets takes far longer than replaying the corpus.
  add_compile_options(-O0)
endif()

add_library(fuzz_support STATIC
  support/descriptors.cpp support/environment.cpp support/operator_call.cpp support/values.cpp)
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
# One target for each file of targets/, and one for each file of operators in spec/.
file(GLOB sources CONFIGURE_DEPENDS targets/*.cpp ../spec/*.toml)
list(FILTER sources EXCLUDE REGEX "/common\\.toml$")
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  if(source MATCHES "\\.toml$")
    add_executable(fuzz_${name} support/operator_group.cpp)
    target_compile_definitions(fuzz_${name} PRIVATE OPERATOR_GROUP="${name}")
  else()
    add_executable(fuzz_${name} ${source})
  endif()
  target_link_libraries(fuzz_${name} PRIVATE
    fuzz_entry call_sequences fuzz_support openaclnn_model openaclnn_testing_static ${engine})
  openaclnn_warnings(fuzz_${name})
  add_dependencies(fuzzers fuzz_${name})
  if(NOT engine AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/corpus/${name})
    add_test(NAME fuzz_${name} COMMAND fuzz_${name} ${CMAKE_CURRENT_SOURCE_DIR}/corpus/${name})
    set_tests_properties(fuzz_${name} PROPERTIES LABELS corpus)
  endif()
endforeach()
