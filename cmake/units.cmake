# openaclnn_join_folders(<target> <source>...): compiles these sources of each folder as one unit,
# since a small file spends most of its time on the standard library's headers.
#
# UNITY_BUILD would put the units at another path inside each parent project, where ccache misses
# them. And Clang's analyser looks at included sources only in a file named like these.
function(openaclnn_join_folders target)
  set(units "")
  foreach(source IN LISTS ARGN)
    cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE relative)
    cmake_path(GET relative PARENT_PATH folder)
    string(REPLACE / _ unit "${folder}")
    list(APPEND units ${unit})
    string(APPEND text_${unit} "#include \"${relative}\"  // NOLINT(bugprone-suspicious-include)\n")
  endforeach()
  list(REMOVE_DUPLICATES units)
  set_source_files_properties(${ARGN} PROPERTIES HEADER_FILE_ONLY ON)
  foreach(unit IN LISTS units)
    set(path "${CMAKE_BINARY_DIR}/${target}/UnifiedSource-${unit}.cpp")
    file(CONFIGURE OUTPUT "${path}" CONTENT "${text_${unit}}")
    target_sources(${target} PRIVATE "${path}")
  endforeach()
endfunction()
