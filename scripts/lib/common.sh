# shellcheck shell=bash
# Sourced by every script: the project's folders, and installing what is missing.

set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build="$root/build"
# Downloaded tools live outside the checkout, so that clones share them.
tools="${XDG_CACHE_HOME:-$HOME/.cache}/openaclnn"
export root build tools

say() { printf '\n== %s\n' "$*"; }

die() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

# Ends a check whose toolchain cannot be had. CI must run everything, so there it fails.
unavailable() {
  [[ -z ${CI:-} ]] || die "$*"
  printf '\n!! SKIPPED: %s\n' "$*" >&2
  exit 77
}

has() { command -v "$1" >/dev/null; }

# lock NAME: waits until no other check holds it, and holds it until this subshell ends.
lock() {
  mkdir -p "$build/locks"
  exec 9>"$build/locks/$1"
  flock 9
}

# Whether a system without apt has what this Debian package would bring.
has_equivalent() {
  local header
  case $1 in
    g++) has "${CXX:-c++}" ;;
    ninja-build) has ninja ;;
    g++-aarch64-linux-gnu) has aarch64-linux-gnu-g++ ;;
    qemu-user) has qemu-aarch64 ;;
    llvm-* | libclang-rt-*) has "llvm-cov-${1//[^0-9]/}" ;;
    googletest) [[ -d /usr/src/googletest ]] ;;
    doxygen-awesome-css) [[ -d /usr/share/doxygen-awesome-css ]] ;;
    python3-dev) has python3-config ;;
    python3-venv) python3 -c 'import ensurepip' 2>/dev/null ;;
    libeigen3-dev) pkg-config --exists eigen3 2>/dev/null ;;
    lib*-dev)
      header=${1#lib} header=${header%-dev}
      "${CXX:-c++}" -E -x c++ - <<<"#include <$header/${header/hwy/highway}.h>" &>/dev/null
      ;;
    *) has "$1" ;;
  esac
}

# Installs the Debian packages that are missing. Where it cannot, it names them and returns 1.
install_packages() {
  local package missing=() as_root=()
  if ! has apt-get; then
    for package in "$@"; do has_equivalent "$package" || missing+=("$package"); done
    ((${#missing[@]})) || return 0
    echo "Please install your system's equivalent of Debian's ${missing[*]}" >&2
    return 1
  fi
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    if ! has sudo || ! { sudo -n true 2>/dev/null || { [[ -t 0 ]] && sudo -v; }; }; then
      echo "Please install what is missing: sudo apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  say "Installing ${missing[*]}"
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  (
    lock apt
    "${apt[@]}" update || echo "note: apt-get update failed; trying the lists at hand" >&2
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
  )
}

need_packages() { install_packages "$@" || unavailable "missing Debian packages among: $*"; }

# Installs packages that a script can do without, and tells whether they are there. CI must have them.
want_packages() {
  install_packages "$@" && return
  [[ -z ${CI:-} ]] || die "missing Debian packages among: $*"
  echo "note: going on without $*" >&2
  return 1
}

# What building the library and its tests takes. CMake downloads Eigen and Highway if it must.
need_build_tools() {
  need_packages g++ cmake ninja-build pkg-config libgtest-dev libgmock-dev
  want_packages libeigen3-dev libhwy-dev || true
  want_packages ccache || return 0
  # The checks build the same sources many times, in many folders.
  export CMAKE_C_COMPILER_LAUNCHER=ccache CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_NOHASHDIR=1
  export CCACHE_BASEDIR=${CCACHE_BASEDIR:-$root} CCACHE_IGNOREOPTIONS=-Werror
}

need_clang() { need_packages clang-19 libclang-rt-19-dev llvm-19; }

# build_quietly FOLDER [OPTION...]: builds, and prints all but Ninja's progress. Its own --quiet
# came with 1.11.
build_quietly() {
  NINJA_STATUS='[progress] ' cmake --build "$@" | sed '/^\[progress\] /d; /^ninja: no work to do/d'
}

# build_preset NAME [TARGET...]: configures and builds a CMake preset in build/NAME.
build_preset() (
  local preset=$1
  shift
  lock "$preset"
  # Configuring again would rewrite files that another check may be installing.
  [[ $build/$preset/build.ninja -nt $root/CMakePresets.json ]] ||
    cmake -S "$root" --preset "$preset" --no-warn-unused-cli --log-level=WARNING >/dev/null
  build_quietly "$build/$preset" ${1:+--target "$@"}
)

# conda_environment NAME PACKAGE...: prints the folder of a conda-forge environment, made once.
conda_environment() (
  local folder="$tools/$1" conda
  lock conda
  shift
  if [[ $(cat "$folder/.packages" 2>/dev/null) != "$*" ]]; then
    conda=$(command -v micromamba || command -v mamba || command -v conda) ||
      unavailable "install micromamba, mamba or conda, to get from conda-forge: $*"
    rm -rf "$folder"
    "$conda" create -q -y -p "$folder" --override-channels -c conda-forge "$@" >&2 ||
      unavailable "conda-forge did not supply: $*"
    echo "$*" >"$folder/.packages"
  fi
  echo "$folder"
)
