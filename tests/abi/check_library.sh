#!/usr/bin/env bash
# The shared library exports exactly the functions that the headers declare, has its SONAME, and
# needs nothing but the C and C++ runtimes.
# Usage: check_library.sh LIBRARY INCLUDE_FOLDER C_COMPILER NM READELF
set -euo pipefail

library=$1 include=$2 cc=$3 nm=$4 readelf=$5

fail() {
  echo "error: $*" >&2
  exit 1
}

declared=$(find "$include" -name '*.h' -printf '#include "%p"\n' | "$cc" -x c -E -P - |
  grep -oP '\b(acl|Acl|openaclnn)\w+(?=\s*\()' | sort -u)
# Symbols of type A only name a version.
exported=$("$nm" --dynamic --defined-only "$library" | awk '$2 != "A" { sub(/@.*/, "", $3); print $3 }' | sort -u)
# src/abi/refuse.h
exported=$(grep -vx openaclnnInternalRefuse <<<"$exported")
diff <(echo "$declared") <(echo "$exported") ||
  fail "the lines above are only declared (<) or only exported (>)"

dynamic=$("$readelf" --dynamic "$library")
grep -q 'SONAME.*\[libopenaclnn\.so\.0\]' <<<"$dynamic" || fail "the SONAME is not libopenaclnn.so.0"
if grep NEEDED <<<"$dynamic" |
  grep -vE '\[(ld-linux[^.]*|lib(c|m|dl|pthread|gcc_s|stdc\+\+|c\+\+|c\+\+abi|unwind))\.so'; then
  fail "the library needs more than the C and C++ runtimes"
fi
echo "$(wc -l <<<"$exported") functions are declared and exported"
