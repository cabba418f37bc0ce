#!/usr/bin/env bash
# Builds the fuzz targets for ClusterFuzzLite and OSS-Fuzz. The compilers and all sanitizer flags
# are theirs. CMake would read CFLAGS and CXXFLAGS by itself, but only in a fresh folder.
set -euo pipefail

project="$SRC/${OPENACLNN_FOLDER:-openaclnn}"
cmake -S "$project" -B "$WORK/build" -G Ninja -DCMAKE_BUILD_TYPE=Sanitize -DBUILD_TESTING=OFF \
  -DCMAKE_C_FLAGS="$CFLAGS" -DCMAKE_CXX_FLAGS="$CXXFLAGS" \
  -DOPENACLNN_FUZZ=ON -DOPENACLNN_FUZZING_ENGINE="$LIB_FUZZING_ENGINE"
cmake --build "$WORK/build" --target fuzzers

for name in $("$project/scripts/fuzz" --list); do
  cp --update "$WORK/build/fuzz/fuzz_$name" "$OUT/"
  if [[ -d $project/fuzz/corpus/$name ]]; then
    zip -qrj "$OUT/fuzz_${name}_seed_corpus.zip" "$project/fuzz/corpus/$name"
  fi
  if [[ -f $project/fuzz/targets/$name.dict ]]; then
    cp "$project/fuzz/targets/$name.dict" "$OUT/fuzz_$name.dict"
  fi
  # Longer inputs add little and dilute mutations.
  printf '[libfuzzer]\nmax_len = 1024\n' >"$OUT/fuzz_$name.options"
done
