# What the API should do, written apart from src/, and the trials that hold the library to it.
# It links no library: each user brings openaclnn_testing, shared or static.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(openaclnn_model STATIC ${sources})
target_compile_features(openaclnn_model PUBLIC cxx_std_20)
target_include_directories(openaclnn_model PUBLIC
  ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/tests)
openaclnn_warnings(openaclnn_model)

# The loops over elements take most of a trial's time. Optimising the rest takes longer than running
# it, except in a campaign.
if(NOT OPENACLNN_FUZZING_ENGINE)
  target_compile_options(openaclnn_model PRIVATE -O0)
  set_source_files_properties(elements.cpp memory.cpp tensor.cpp values.cpp PROPERTIES
    COMPILE_OPTIONS -O2)
endif()
