file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(openaclnn_objects OBJECT ${sources})
set_target_properties(openaclnn_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(openaclnn_objects PRIVATE
  . "${CMAKE_CURRENT_BINARY_DIR}" "${PROJECT_SOURCE_DIR}/include")
target_include_directories(openaclnn_objects SYSTEM PRIVATE ${OPENACLNN_HIGHWAY_INCLUDE})
target_compile_definitions(openaclnn_objects PRIVATE OPENACLNN_VERSION="${PROJECT_VERSION}")
# Kernels stage data in large frames, which must not step over the guard page of a small stack.
target_compile_options(openaclnn_objects PRIVATE -fstack-clash-protection)
# Results are exact whatever flags a parent project sets, and with no build type it is still fast.
target_compile_options(openaclnn_objects PRIVATE -fno-fast-math -ffp-contract=off -fexceptions -fno-plt $<$<CONFIG:>:-O2>)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  # The x87 unit would change signalling NaNs that are only being moved.
  target_compile_options(openaclnn_objects PRIVATE -mfpmath=sse)
endif()
# Outside the kernels, loops run over a few axes or operands. Vectorising them, or making them calls
# of memcpy, only adds to the cost of a small call.
target_compile_options(openaclnn_objects PRIVATE
  -fno-tree-vectorize $<$<CXX_COMPILER_ID:GNU>:-fno-tree-loop-distribute-patterns>)
set(maths_files "/cpu/maths/generated/[^/]*$|_kernels\\.cpp$")
set(kernels ${sources})
list(FILTER kernels INCLUDE REGEX "/cpu/kernels/[^/]*$|${maths_files}")
set_source_files_properties(${kernels} PROPERTIES COMPILE_OPTIONS
  "-ftree-vectorize;$<$<CXX_COMPILER_ID:GNU>:-ftree-loop-distribute-patterns>")
# A short loop that straddles two cache lines of code can take 40% longer.
# GCC would leave out those that it guesses to be rare, as most are in a function with many.
set_property(SOURCE cpu/kernels/vector.cpp cpu/kernels/portable_moves.cpp APPEND PROPERTY
  COMPILE_OPTIONS -falign-loops=64 $<$<CXX_COMPILER_ID:GNU>:--param=align-threshold=65536>)
# In a functor, integers wrap as they do in PyTorch.
set(maths ${sources})
list(FILTER maths INCLUDE REGEX "${maths_files}")
set_property(SOURCE ${maths} APPEND PROPERTY COMPILE_OPTIONS -fwrapv -fno-math-errno)
# Eigen takes its instruction set from the flags. In any kind of build its files are optimised, so
# that they leave no copy of an inline function, with those instructions, for the linker to choose.
set(eigen cpu/matmul/eigen)
set_property(SOURCE ${eigen}/portable.cpp ${eigen}/avx2.cpp ${eigen}/avx512.cpp PROPERTY
  COMPILE_OPTIONS "-isystem${OPENACLNN_EIGEN_INCLUDE}" -O2 -fno-exceptions -fno-lto
  "$<$<CXX_COMPILER_ID:GNU>:-finline;-Wno-maybe-uninitialized;-Wno-uninitialized>")
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  set_property(SOURCE ${eigen}/avx2.cpp APPEND PROPERTY COMPILE_OPTIONS -mavx2 -mfma)
  set_property(SOURCE ${eigen}/avx512.cpp APPEND PROPERTY COMPILE_OPTIONS -mavx512f -mavx512dq -mfma)
endif()
set(joined ${sources})
list(FILTER joined EXCLUDE REGEX "/(generated|cpu/kernels|eigen)/[^/]*$|${maths_files}")
openaclnn_join_folders(openaclnn_objects ${joined})
openaclnn_warnings(openaclnn_objects)

# The table behind openaclnnGetStatusName, from the headers that define the codes.
set(names "")
foreach(header acl/error_codes/acl_error_codes.h acl/error_codes/rt_error_codes.h aclnn/opdev/op_errno.h)
  set(path "${PROJECT_SOURCE_DIR}/include/${header}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
  file(STRINGS "${path}" lines REGEX "^#define ACL")
  # The vendor's misspelling has a correct twin.
  list(FILTER lines EXCLUDE REGEX "CONFILICT")
  list(TRANSFORM lines REPLACE "#define ([A-Z0-9_]+) .*" "{\\1, \"\\1\"},\n")
  string(APPEND names ${lines})
endforeach()
file(CONFIGURE OUTPUT status_names.inc CONTENT "${names}")

# What a C program must add to link the static library.
set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER cxx_runtime INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|c\\+\\+abi|m)$")
list(REMOVE_DUPLICATES cxx_runtime)
set(OPENACLNN_STATIC_LIBRARIES ${cxx_runtime} ${CMAKE_DL_LIBS} -pthread)
set(OPENACLNN_STATIC_LIBRARIES ${OPENACLNN_STATIC_LIBRARIES} PARENT_SCOPE)

# openaclnn_library(<name> SHARED|STATIC [<source>...])
function(openaclnn_library name kind)
  add_library(${name} ${kind} $<TARGET_OBJECTS:openaclnn_objects> ${ARGN})
  set_target_properties(${name} PROPERTIES
    LINKER_LANGUAGE CXX
    POSITION_INDEPENDENT_CODE ON
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}"
    ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
  target_include_directories(${name} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
  if(kind STREQUAL "STATIC")
    target_link_libraries(${name} INTERFACE ${OPENACLNN_STATIC_LIBRARIES})
    return()
  endif()
  set(exports "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map")
  set_target_properties(${name} PROPERTIES LINK_DEPENDS "${exports}")
  target_link_libraries(${name} PRIVATE ${CMAKE_DL_LIBS} -pthread)
  # nodelete: handles and memory stay valid when one of several users calls dlclose.
  target_link_options(${name} PRIVATE
    "LINKER:--version-script=${exports}" LINKER:-Bsymbolic-functions LINKER:-z,nodelete)
endfunction()

openaclnn_library(openaclnn SHARED)
set_target_properties(openaclnn PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
add_library(openaclnn::openaclnn ALIAS openaclnn)

openaclnn_library(openaclnn_static STATIC)
set_target_properties(openaclnn_static PROPERTIES OUTPUT_NAME openaclnn)
add_library(openaclnn::static ALIAS openaclnn_static)
