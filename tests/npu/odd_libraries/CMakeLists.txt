# odd_library(<name> <library>): builds NAME.c over that library, for discovery_test.cpp to install
# under one of the vendor's names. A macro in capitals gives it the path.
function(odd_library name base)
  add_library(npu_${name} SHARED ${name}.c)
  target_include_directories(npu_${name} PRIVATE "${PROJECT_SOURCE_DIR}/include")
  target_link_options(npu_${name} PRIVATE LINKER:--no-as-needed LINKER:-z,lazy)
  target_link_libraries(npu_${name} PRIVATE ${base})
  openaclnn_warnings(npu_${name})
  string(TOUPPER ${name} macro)
  target_compile_definitions(npu_discovery_tests PRIVATE ${macro}="$<TARGET_FILE:npu_${name}>")
  add_dependencies(npu_discovery_tests npu_${name})
endfunction()

odd_library(cancel_state standin_cann_acl_rt)
odd_library(unresolved standin_cann_opapi_nn)
odd_library(forwarder ${CMAKE_DL_LIBS})
target_compile_definitions(npu_forwarder PRIVATE OPENACLNN_LIBRARY="$<TARGET_FILE:openaclnn>")
