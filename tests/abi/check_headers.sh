#!/usr/bin/env bash
# Each public header compiles alone, and twice over, as strict C99 and as C++11.
# Usage: check_headers.sh INCLUDE_FOLDER C_COMPILER CXX_COMPILER
set -euo pipefail

include=$1 cc=$2 cxx=$3
strict=(-fsyntax-only -pedantic-errors -Wall -Wextra -Wundef -Werror)

mapfile -t headers < <(find "$include" -name '*.h')
((${#headers[@]} > 0))
for header in "${headers[@]}"; do
  # No include path: programs reach these headers by several. ISO C forbids an empty file.
  program=$(printf '#include "%s"\n' "$header" "$header" && echo 'int main(void) { return 0; }')
  "$cc" -x c -std=c99 -Wstrict-prototypes "${strict[@]}" - <<<"$program"
  "$cxx" -x c++ -std=c++11 "${strict[@]}" - <<<"$program"
done
echo "${#headers[@]} headers compile alone"
