# A tree shaped like the vendor's toolkit, for programs and builds that were written for it.

# Every library of the tree is this one: see src/cann/export.h. It finds libopenaclnn at `rpath`.
function(openaclnn_add_cann_library root rpath)
  set(folder "${PROJECT_BINARY_DIR}/cann")
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/filtered_names.cmake")
  add_custom_command(OUTPUT "${folder}/filtered_names.c" DEPENDS openaclnn "${script}" VERBATIM
    COMMAND "${CMAKE_COMMAND}" "-DNM=${CMAKE_NM}" "-DLIBRARY=$<TARGET_FILE:openaclnn>"
            "-DOUTPUT=${folder}/filtered_names.c" -P "${script}")
  file(GLOB sources CONFIGURE_DEPENDS "${root}/src/cann/*.c")
  add_library(openaclnn_cann SHARED ${sources} "${folder}/filtered_names.c")
  target_include_directories(openaclnn_cann PRIVATE "${root}/src")
  target_link_libraries(openaclnn_cann PRIVATE openaclnn)
  target_link_options(openaclnn_cann PRIVATE "LINKER:-F,$<TARGET_SONAME_FILE_NAME:openaclnn>")
  # Whatever flags a packager sets, its own calls of those names must be left to the loader too.
  target_compile_options(openaclnn_cann PRIVATE -fno-lto)
  file(CONFIGURE OUTPUT "${folder}/preemptible.txt" CONTENT "{ openaclnn*; };\n")
  target_link_options(openaclnn_cann PRIVATE "LINKER:--dynamic-list=${folder}/preemptible.txt")
  # With no SONAME, a program asks for the names that it was linked by. So where the vendor's
  # toolkit takes the place of the tree, nothing of this library is loaded.
  set_target_properties(openaclnn_cann PROPERTIES
    NO_SONAME ON
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}"
    BUILD_WITH_INSTALL_RPATH ON
    INSTALL_RPATH "${rpath}")
  openaclnn_warnings(openaclnn_cann)
endfunction()

# openaclnn_install_cann_tree(<destination> <way to libopenaclnn from its lib64> [NO_LINKS]
#                             [<argument of install>...])
function(openaclnn_install_cann_tree destination way)
  cmake_parse_arguments(PARSE_ARGV 2 tree NO_LINKS "" "")
  set(options ${tree_UNPARSED_ARGUMENTS})
  set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  get_filename_component(root "${here}/../.." ABSOLUTE)
  openaclnn_add_cann_library("${root}" "$ORIGIN;$ORIGIN/${way}")

  set(staging "${PROJECT_BINARY_DIR}/install/cann")
  file(REMOVE_RECURSE "${staging}")
  file(MAKE_DIRECTORY "${staging}/lib64")
  # torch-npu insists on these folders, and a wheel drops one that is empty.
  foreach(folder compiler opp runtime)
    file(WRITE "${staging}/${folder}/README" "Clients of CANN check that this folder exists.\n")
  endforeach()

  set(copies ascendcl)
  set(links acl_rt nnopbase opapi opapi_math opapi_nn
            acl_op_compiler acl_tdt_channel ge_runner graph hccl)
  if(tree_NO_LINKS)
    list(APPEND copies ${links})
  else()
    foreach(name IN LISTS links)
      file(CREATE_LINK libascendcl.so "${staging}/lib64/lib${name}.so" SYMBOLIC)
    endforeach()
    # For programs that were linked with libopenaclnn itself.
    get_target_property(soversion openaclnn SOVERSION)
    set(soname "libopenaclnn.so.${soversion}")
    file(CREATE_LINK "${way}/${soname}" "${staging}/lib64/${soname}" SYMBOLIC)
  endif()
  # In an installation of 0.1.0 this is a link to libopenaclnn, which must not be taken for current.
  install(CODE "file(REMOVE \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${destination}/lib64/libascendcl.so\")"
          ${options})
  foreach(name IN LISTS copies)
    install(PROGRAMS $<TARGET_FILE:openaclnn_cann> RENAME lib${name}.so
            DESTINATION "${destination}/lib64" ${options})
  endforeach()

  # The vendor offers each operator header in aclnnop/level2 as well.
  file(GLOB operator_headers CONFIGURE_DEPENDS RELATIVE "${root}/include/aclnnop"
       "${root}/include/aclnnop/*.h")
  foreach(header IN LISTS operator_headers)
    file(WRITE "${staging}/include/aclnnop/level2/${header}" "#include \"../${header}\"\n")
  endforeach()

  install(DIRECTORY "${staging}/" "${root}/include" DESTINATION "${destination}" ${options})
  install(PROGRAMS "${here}/set_env.sh" DESTINATION "${destination}" ${options})
  install(PROGRAMS "${here}/openaclnn-run" "${here}/npu-smi" DESTINATION "${destination}/bin"
          ${options})
endfunction()
