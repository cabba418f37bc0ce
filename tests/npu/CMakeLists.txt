# The probe would need an emulator of its own, and the stand-in's one lock would hide races.
if(CMAKE_CROSSCOMPILING OR CMAKE_CXX_FLAGS MATCHES "sanitize=thread")
  return()
endif()

add_subdirectory(standin)
set(standin "${CMAKE_CURRENT_BINARY_DIR}/standin")

# npu_test(<name> <executable> <installation> [<VARIABLE=value>...])
function(npu_test name executable home)
  openaclnn_test(${name} ${executable}
    "ASCEND_HOME_PATH=${standin}/${home}" OPENACLNN_BACKEND=npu STANDIN_CHECK_LEAKS=1 ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS npu)
endfunction()

# The stand-in's kernels are slow, so they get fewer random calls than the CPU's.
npu_test(npu_operators operator_tests cann OPENACLNN_TEST_CASES=100)
# Once more with the other way of linking, and a chip on which every FLOAT call falls back.
npu_test(npu_operators_without_float operator_tests symbolic
  OPENACLNN_TEST_CASES=20 STANDIN_LACKS_DTYPE=0)

# What scripts/test-device adds to the suite passes on a working device, and only there.
set(on_a_device GTEST_ALSO_RUN_DISABLED_TESTS=1 GTEST_FILTER=*OnADevice*)
npu_test(npu_does_the_work operator_tests cann ${on_a_device})
npu_test(npu_leaves_the_work operator_tests cann ${on_a_device} STANDIN_LACKS_DTYPE=0)
set_tests_properties(npu_leaves_the_work PROPERTIES PASS_REGULAR_EXPRESSION "ran on the host")

openaclnn_test_executable(npu_tests openaclnn ../faults/heap.cpp ../ops/main.cpp
  executors_test.cpp failures_test.cpp fallback_test.cpp forwarding_test.cpp routes_test.cpp
  untouched_test.cpp)
target_link_libraries(npu_tests PRIVATE standin_device ${CMAKE_DL_LIBS})
add_dependencies(npu_tests standin_cann standin_symbolic)
npu_test(npu_dispatch npu_tests cann)

# One program, once loading everything by hand and once linked as a user's would be.
add_library(npu_probe_main OBJECT probe.cpp)
target_compile_definitions(npu_probe_main PUBLIC OPENACLNN_LIBRARY="$<TARGET_FILE:openaclnn>")
target_link_libraries(npu_probe_main PUBLIC standin_device Threads::Threads ${CMAKE_DL_LIBS})
openaclnn_warnings(npu_probe_main)
add_executable(npu_probe)
target_link_libraries(npu_probe PRIVATE npu_probe_main)
add_executable(npu_linked_probe)
target_link_options(npu_linked_probe PRIVATE LINKER:--no-as-needed)
target_link_libraries(npu_linked_probe PRIVATE npu_probe_main openaclnn standin_cann_opapi_nn)

# A library that only depends on openaclnn, and so seems to have all that openaclnn has.
file(CONFIGURE OUTPUT nothing.cpp CONTENT "")
add_library(npu_thin_library SHARED "${CMAKE_CURRENT_BINARY_DIR}/nothing.cpp")
target_link_options(npu_thin_library PRIVATE LINKER:--no-as-needed)
target_link_libraries(npu_thin_library PRIVATE openaclnn)

add_executable(npu_discovery_tests discovery_test.cpp)
target_link_libraries(npu_discovery_tests PRIVATE GTest::gmock GTest::gtest_main)
target_compile_options(npu_discovery_tests PRIVATE -O0)
target_compile_definitions(npu_discovery_tests PRIVATE
  STANDIN_FOLDER="${standin}"
  PROBE="$<TARGET_FILE:npu_probe>"
  LINKED_PROBE="$<TARGET_FILE:npu_linked_probe>"
  OPENACLNN_LIBRARY="$<TARGET_FILE:openaclnn>"
  OTHER_COPY="$<TARGET_FILE:openaclnn_testing>"
  THIN_LIBRARY="$<TARGET_FILE:npu_thin_library>")
openaclnn_warnings(npu_discovery_tests)
add_dependencies(npu_discovery_tests npu_probe npu_linked_probe npu_thin_library openaclnn_testing
  standin_cann standin_symbolic standin_getterless standin_older standin_partial)
add_subdirectory(odd_libraries)
openaclnn_test(npu_discovery npu_discovery_tests)
set_tests_properties(npu_discovery PROPERTIES LABELS npu)
