cmake_minimum_required(VERSION 3.21)

# The public header is the one place that states the version.
file(READ include/openaclnn/openaclnn.h header)
string(REGEX MATCH "_MAJOR ([0-9]+).*_MINOR ([0-9]+).*_PATCH ([0-9]+)" version "${header}")
project(openaclnn
  VERSION ${CMAKE_MATCH_1}.${CMAKE_MATCH_2}.${CMAKE_MATCH_3}
  DESCRIPTION "An independent implementation of the Ascend aclnn operator API"
  LANGUAGES C CXX)

option(OPENACLNN_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})

# Inside another project, the build type and BUILD_TESTING are that project's business.
if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests" ON)
  option(OPENACLNN_FUZZ "Build the fuzz targets even without the tests" OFF)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
  endif()
endif()

include(cmake/compiler.cmake)
include(cmake/eigen.cmake)
include(cmake/highway.cmake)
include(cmake/units.cmake)
add_subdirectory(src)

if(OPENACLNN_INSTALL)
  include(cmake/install.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL AND (BUILD_TESTING OR OPENACLNN_FUZZ))
  enable_testing()
  add_subdirectory(tests/hooks)
  if(BUILD_TESTING)
    add_subdirectory(tests)
  endif()
  add_subdirectory(fuzz)
endif()
