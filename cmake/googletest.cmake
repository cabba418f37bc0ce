find_package(GTest 1.11 CONFIG REQUIRED)

# Ubuntu 22.04 has 1.11, which lacks this macro. CMake takes one with parameters only as an option.
if(GTest_VERSION VERSION_LESS 1.12)
  target_compile_options(GTest::gtest INTERFACE
    "-DGTEST_FLAG_SET(name,value)=(void)(::testing::GTEST_FLAG(name)=(value))")
endif()
