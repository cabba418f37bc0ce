# Writes OUTPUT, a C file that defines each export of LIBRARY as src/cann/filtered.h explains.
execute_process(COMMAND "${NM}" --dynamic --defined-only "${LIBRARY}"
                OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " T [A-Za-z0-9_]+" names "${symbols}")
list(TRANSFORM names REPLACE " T (.+)" "FILTERED(\\1)\n")
file(WRITE "${OUTPUT}" "#include \"cann/filtered.h\"\n" ${names})
