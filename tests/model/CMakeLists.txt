# What the API should do, written apart from src/, and the trials that hold the library to it.
# It links no library: each user brings openaclnn_testing, shared or static.
add_library(openaclnn_model STATIC
  arena.cpp call.cpp conditions.cpp elements.cpp generator.cpp layouts.cpp memory.cpp results.cpp
  rules.cpp tensor.cpp trial.cpp values.cpp)
target_compile_features(openaclnn_model PUBLIC cxx_std_20)
target_include_directories(openaclnn_model PUBLIC
  ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/tests)
openaclnn_warnings(openaclnn_model)
