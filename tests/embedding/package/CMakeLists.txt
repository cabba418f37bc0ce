# A project that enables only C and finds an installed openaclnn.
cmake_minimum_required(VERSION 3.21)
project(consumer C)

find_package(openaclnn 0.1 REQUIRED)
find_package(openaclnn REQUIRED) # As a second dependency of the project might.

add_executable(with_shared quickstart.c)
target_link_libraries(with_shared PRIVATE openaclnn::openaclnn)
add_executable(with_static quickstart.c)
target_link_libraries(with_static PRIVATE openaclnn::static)
