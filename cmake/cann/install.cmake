# A tree shaped like the vendor's toolkit, for builds that were written for it.
set(cann_dir "${CMAKE_INSTALL_LIBDIR}/openaclnn/cann")
set(cann_staging "${PROJECT_BINARY_DIR}/install/cann")
file(REMOVE_RECURSE "${cann_staging}")
file(MAKE_DIRECTORY "${cann_staging}/lib64" "${cann_staging}/opp")

# Links, not copies: the dynamic loader maps a file once under all its names, so they share one
# state. The SONAME is among them because that is what a program linked here asks for when it runs.
get_target_property(soversion openaclnn SOVERSION)
set(soname "libopenaclnn.so.${soversion}")
foreach(name libascendcl.so libacl_rt.so libnnopbase.so libopapi.so libopapi_math.so libopapi_nn.so
             "${soname}")
  file(CREATE_LINK "../../../${soname}" "${cann_staging}/lib64/${name}" SYMBOLIC)
endforeach()

# The vendor offers each operator header in aclnnop/level2 as well.
file(GLOB operator_headers CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/include/aclnnop"
     "${PROJECT_SOURCE_DIR}/include/aclnnop/*.h")
foreach(header IN LISTS operator_headers)
  file(WRITE "${cann_staging}/include/aclnnop/level2/${header}" "#include \"../${header}\"\n")
endforeach()

install(DIRECTORY "${cann_staging}/" "${PROJECT_SOURCE_DIR}/include" DESTINATION "${cann_dir}")
install(PROGRAMS "${CMAKE_CURRENT_LIST_DIR}/set_env.sh" DESTINATION "${cann_dir}")
