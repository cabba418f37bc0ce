# shellcheck shell=bash
# Sourced after common.sh by the checks that use the library as its users do.

# Installs the library under $prefix, in a folder $scratch that is removed on exit, and enters that.
# The installation is moved after it is made, so whatever works with it is relocatable.
install_in_scratch() {
  need_build_tools
  build_preset release
  scratch=$(realpath "$(mktemp -d)")
  trap 'rm -rf "$scratch"' EXIT
  cd "$scratch" || exit
  cmake --install "${build:?}/release" --prefix "$scratch/before-the-move" >/dev/null
  prefix=$scratch/prefix
  mv before-the-move "$prefix"
  libdir=$(dirname "$(find "$prefix" -name libopenaclnn.a)")
  export PKG_CONFIG_PATH=$libdir/pkgconfig
  cp "${root:?}"/examples/c/*.c .
  # The caller's settings would change what the programs print.
  unset "${!OPENACLNN_@}" "${!ASCEND_@}"
}

c_flags=(-std=c99 -O1 -Wall -Wextra -Wpedantic -Werror)

# compile OUTPUT ARGUMENT...: runs $CC, or cc.
compile() { "${CC:-cc}" "${c_flags[@]}" -o "$@"; }

# prints TEXT COMMAND...: the command succeeds, and TEXT is in its output.
prints() {
  local output
  output=$(timeout 120 "${@:2}" 2>&1) || die "'${*:2}' failed with status $?: $output"
  [[ $output == *"$1"* ]] || die "'${*:2}' did not print '$1', but: $output"
}

# quickstart_works COMMAND...: the command runs a build of examples/c/quickstart.c.
quickstart_works() { prints "6220800 of 6220800 values match" "$@"; }

needs_shared_library() { [[ $(objdump --private-headers "$1") == *libopenaclnn.so.0* ]]; }

# configure_and_build SOURCE BINARY OPTION...: a copy of the project in tests/embedding/SOURCE.
configure_and_build() {
  rm -rf "$1" "$2"
  cp -r "$root/tests/embedding/$1" "$1"
  cp quickstart.c "$1"
  cmake -S "$1" -B "$2" -G Ninja --no-warn-unused-cli "${@:3}" >/dev/null
  build_quietly "$2"
}
