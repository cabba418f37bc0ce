# What `cmake --install` gives. Every path in it is relative, so the prefix can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(staging "${PROJECT_BINARY_DIR}/install")
set(header_dir "${CMAKE_INSTALL_INCLUDEDIR}/openaclnn")
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/openaclnn")

set_target_properties(openaclnn_static PROPERTIES EXPORT_NAME static)
install(TARGETS openaclnn openaclnn_static EXPORT openaclnn INCLUDES DESTINATION "${header_dir}")
install(DIRECTORY "${PROJECT_SOURCE_DIR}/include/" DESTINATION "${header_dir}")
install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" "${PROJECT_SOURCE_DIR}/NOTICE" TYPE DOC)

# The targets depend on no other package, so their export is the whole configuration file.
install(EXPORT openaclnn NAMESPACE openaclnn:: FILE openaclnnConfig.cmake
        DESTINATION "${package_dir}")
write_basic_package_version_file("${staging}/openaclnnConfigVersion.cmake"
                                 COMPATIBILITY SameMajorVersion)
install(FILES "${staging}/openaclnnConfigVersion.cmake" DESTINATION "${package_dir}")

cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX
           BASE_DIRECTORY "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" OUTPUT_VARIABLE pc_prefix)
cmake_path(APPEND pc_libdir [[${prefix}]] "${CMAKE_INSTALL_LIBDIR}")
cmake_path(APPEND pc_includedir [[${prefix}]] "${CMAKE_INSTALL_INCLUDEDIR}")
list(TRANSFORM OPENACLNN_STATIC_LIBRARIES PREPEND -l REGEX "^[^-]" OUTPUT_VARIABLE pc_private)
list(JOIN pc_private " " pc_private)
configure_file("${CMAKE_CURRENT_LIST_DIR}/openaclnn.pc.in" "${staging}/openaclnn.pc" @ONLY)
install(FILES "${staging}/openaclnn.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

include("${CMAKE_CURRENT_LIST_DIR}/cann/tree.cmake")
set(cann_dir "${CMAKE_INSTALL_LIBDIR}/openaclnn/cann")
openaclnn_install_cann_tree("${cann_dir}" ../../..)
# Building the two libraries by name is enough to install.
add_dependencies(openaclnn_static openaclnn_cann)

# The launcher lives in the tree, and finds it by following this link.
file(RELATIVE_PATH launcher "${CMAKE_INSTALL_FULL_BINDIR}"
     "${CMAKE_INSTALL_FULL_LIBDIR}/openaclnn/cann/bin/openaclnn-run")
file(CREATE_LINK "${launcher}" "${staging}/openaclnn-run" SYMBOLIC)
install(FILES "${staging}/openaclnn-run" TYPE BIN)
