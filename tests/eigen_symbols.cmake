# Eigen's objects are compiled for AVX, so no processor may reach their code unasked: they have no
# static constructor, and share no inline function with other objects. Takes NM and OBJECTS.
list(LENGTH OBJECTS count)
if(NOT count EQUAL 3)
  message(FATAL_ERROR "Expected an object for each of three instruction sets, but got: ${OBJECTS}")
endif()
foreach(object IN LISTS OBJECTS)
  execute_process(COMMAND "${NM}" --defined-only "${object}"
    OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL " W [^\n]+|_GLOBAL__sub_I[^\n]+" reachable "${symbols}")
  list(FILTER reachable EXCLUDE REGEX "^ W .*openaclnn_eigen_")
  if(reachable)
    message(FATAL_ERROR "${object} defines ${reachable}")
  endif()
endforeach()
