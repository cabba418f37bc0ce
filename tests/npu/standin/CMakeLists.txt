# A stand-in for the vendor's libraries. Each installation is a folder that ASCEND_HOME_PATH can
# name. It also builds alone:
#   cmake -S tests/npu/standin -B build/standin && cmake --build build/standin --target standin_cann
cmake_minimum_required(VERSION 3.21)
project(standin LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_VISIBILITY_PRESET default)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
# Without this, clang binds a library's calls of its own exports directly.
add_compile_options(-O1 -fsemantic-interposition)
add_link_options(LINKER:--no-as-needed)

# The driver, as it were: shared by all installations, and linked by tests that use control.h.
add_library(standin_device SHARED device.cpp elements.cpp kernel.cpp ledger.cpp)
target_include_directories(standin_device SYSTEM PUBLIC ../../../include)

add_library(standin_runtime OBJECT
  runtime_contexts.cpp runtime_memory.cpp runtime_noted.cpp runtime_streams.cpp)
add_library(standin_base OBJECT descriptors.cpp executor.cpp values.cpp)
add_library(standin_math OBJECT ops_math.cpp generated/math.cpp)
add_library(standin_nn OBJECT ops_nn.cpp generated/nn.cpp)
foreach(part IN ITEMS runtime base math nn)
  target_link_libraries(standin_${part} PRIVATE standin_device)
endforeach()
if(COMMAND openaclnn_warnings)
  foreach(part IN ITEMS device runtime base math nn)
    openaclnn_warnings(standin_${part})
  endforeach()
endif()

# Adds HOME/lib64/libNAME.so, as target standin_HOME_NAME, to the installation standin_HOME.
function(standin_library home name)
  cmake_parse_arguments(PARSE_ARGV 2 arg SYMBOLIC LACKS "PARTS;NEEDS")
  set(target standin_${home}_${name})
  list(TRANSFORM arg_PARTS PREPEND standin_)
  list(TRANSFORM arg_NEEDS PREPEND standin_${home}_)
  add_library(${target} SHARED)
  target_link_libraries(${target} PRIVATE ${arg_PARTS} ${arg_NEEDS} standin_device)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${home}/lib64")
  if(arg_SYMBOLIC)
    target_link_options(${target} PRIVATE LINKER:-Bsymbolic)
  endif()
  if(arg_LACKS)
    set(script "${CMAKE_CURRENT_BINARY_DIR}/${target}.map")
    file(CONFIGURE OUTPUT "${script}" CONTENT "{ global: *; local: ${arg_LACKS}; };\n")
    target_link_options(${target} PRIVATE "LINKER:--version-script=${script}")
  endif()
  if(NOT TARGET standin_${home})
    add_custom_target(standin_${home})
  endif()
  add_dependencies(standin_${home} ${target})
endfunction()

# Adds an installation with today's names. The other arguments apply to its libnnopbase.so.
function(standin_installation home)
  standin_library(${home} acl_rt PARTS runtime SYMBOLIC)
  standin_library(${home} nnopbase PARTS base NEEDS acl_rt ${ARGN})
  standin_library(${home} opapi_math PARTS math NEEDS nnopbase SYMBOLIC)
  standin_library(${home} opapi_nn PARTS nn NEEDS opapi_math nnopbase SYMBOLIC)
endfunction()

standin_installation(cann)
standin_installation(symbolic SYMBOLIC)
standin_installation(getterless LACKS aclGetViewStrides)

# A release that has split off only some of its operators.
standin_library(partial acl_rt PARTS runtime)
standin_library(partial nnopbase PARTS base NEEDS acl_rt)
standin_library(partial opapi_math PARTS math NEEDS nnopbase)
standin_library(partial opapi PARTS math nn NEEDS nnopbase)

# The older names, with no -Bsymbolic anywhere, and short of a runtime function and an operator.
standin_library(older ascendcl PARTS runtime LACKS aclrtResetDeviceForce)
standin_library(older nnopbase PARTS base NEEDS ascendcl)
standin_library(older opapi PARTS math nn NEEDS nnopbase LACKS aclnnForeachCopy*)
