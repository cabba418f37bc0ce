# Sets OPENACLNN_HIGHWAY_INCLUDE. Only Highway's headers are used: nothing of it is built or linked.
find_package(hwy 1.0.3 CONFIG QUIET)
if(hwy_FOUND OR TARGET hwy::hwy)
  get_target_property(OPENACLNN_HIGHWAY_INCLUDE hwy::hwy INTERFACE_INCLUDE_DIRECTORIES)
  return()
endif()

message(STATUS "Highway 1.0.3 or newer was not found (Debian: libhwy-dev); downloading it")
if(POLICY CMP0135)
  cmake_policy(SET CMP0135 NEW)
endif()
include(FetchContent)
FetchContent_Declare(openaclnn_highway
  URL https://github.com/google/highway/archive/refs/tags/1.4.0.tar.gz
  URL_HASH SHA256=e72241ac9524bb653ae52ced768b508045d4438726a303f10181a38f764a453c
  # A folder with no CMakeLists.txt, so that none of its targets are added.
  SOURCE_SUBDIR hwy)
FetchContent_MakeAvailable(openaclnn_highway)
set(OPENACLNN_HIGHWAY_INCLUDE "${openaclnn_highway_SOURCE_DIR}")
