# Written as builds for the vendor's toolkit are: no package, and libraries by their full paths.
cmake_minimum_required(VERSION 3.21)
project(vendor_sample C)

set(toolkit "$ENV{ASCEND_CUSTOM_PATH}")
include_directories("${toolkit}/include" "${toolkit}/include/aclnn")
add_executable(sample quickstart.c)
foreach(name ascendcl nnopbase opapi_math opapi_nn)
  target_link_libraries(sample PRIVATE "${toolkit}/lib64/lib${name}.so")
endforeach()
