# Sets OPENACLNN_EIGEN_INCLUDE. Eigen has only headers. We call its inner kernels, whose interface
# may change with the major version, so a later one is passed over.
find_package(Eigen3 3.4 CONFIG QUIET)
if(Eigen3_FOUND AND Eigen3_VERSION VERSION_LESS 3.4.90)
  get_target_property(OPENACLNN_EIGEN_INCLUDE Eigen3::Eigen INTERFACE_INCLUDE_DIRECTORIES)
  return()
endif()

message(STATUS "Eigen 3.4 was not found (Debian: libeigen3-dev); downloading it")
if(POLICY CMP0135)
  cmake_policy(SET CMP0135 NEW)
endif()
include(FetchContent)
FetchContent_Declare(openaclnn_eigen
  URL https://gitlab.com/libeigen/eigen/-/archive/3.4.0/eigen-3.4.0.tar.bz2
  URL_HASH SHA256=b4c198460eba6f28d34894e3a5710998818515104d6e74e5cc331ce31e46e626
  # A folder with no CMakeLists.txt, so that none of its targets are added.
  SOURCE_SUBDIR Eigen)
FetchContent_MakeAvailable(openaclnn_eigen)
set(OPENACLNN_EIGEN_INCLUDE "${openaclnn_eigen_SOURCE_DIR}")
