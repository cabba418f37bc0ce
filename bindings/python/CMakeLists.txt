# The compiled parts of the wheel. pip builds this; see pyproject.toml at the root.
cmake_minimum_required(VERSION 3.21)
project(openaclnn_python LANGUAGES C CXX)

option(OPENACLNN_BUNDLE_LIBRARY "Build the native library and put it into the package" ON)
get_filename_component(root ../.. ABSOLUTE)

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
python_add_library(_walker MODULE walker/module.cpp)
# Spelled out because USE_SABI needs CMake 3.26. Free-threaded builds have no stable ABI.
set_target_properties(_walker PROPERTIES SUFFIX ".${SKBUILD_SOABI}.so")
if(SKBUILD_SABI_COMPONENT)
  target_compile_definitions(_walker PRIVATE Py_LIMITED_API=0x030B0000)
endif()
target_compile_features(_walker PRIVATE cxx_std_20)
target_compile_options(_walker PRIVATE -Wall -Wextra -fvisibility=hidden)
target_include_directories(_walker PRIVATE "${root}/include")
target_link_libraries(_walker PRIVATE ${CMAKE_DL_LIBS})
install(TARGETS _walker DESTINATION openaclnn COMPONENT python)

if(OPENACLNN_BUNDLE_LIBRARY)
  add_subdirectory("${root}" library EXCLUDE_FROM_ALL)
  # A wheel cannot hold symbolic links, so the file itself takes the SONAME.
  install(PROGRAMS "$<TARGET_FILE:openaclnn>" RENAME "$<TARGET_SONAME_FILE_NAME:openaclnn>"
          DESTINATION openaclnn COMPONENT python)

  include("${root}/cmake/cann/tree.cmake")
  openaclnn_install_cann_tree(openaclnn/cann ../.. NO_LINKS COMPONENT python)
  add_dependencies(_walker openaclnn_cann)
endif()
install(FILES _openaclnn_run.py DESTINATION . COMPONENT python)
