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

# Installs the Debian packages that are missing. Where it cannot, it names them and returns 1.
install_packages() {
  local package missing=() as_root=()
  if ! has apt-get; then
    echo "note: no apt-get here; going on as if you had your system's equivalents of: $*" >&2
    return 0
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
  "${apt[@]}" update || echo "note: apt-get update failed; trying the lists at hand" >&2
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
}

need_packages() { install_packages "$@" || unavailable "missing Debian packages among: $*"; }

# What building the library and its tests takes.
need_build_tools() {
  need_packages g++ cmake ninja-build pkg-config ccache libhwy-dev libgtest-dev libgmock-dev
  # The checks build the same sources many times, in many folders.
  export CMAKE_C_COMPILER_LAUNCHER=ccache CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_NOHASHDIR=1
  export CCACHE_BASEDIR=${CCACHE_BASEDIR:-$root} CCACHE_IGNOREOPTIONS=-Werror
}

need_clang() { need_packages clang-19 libclang-rt-19-dev llvm-19; }

# build_preset NAME [TARGET...]: configures and builds a CMake preset in build/NAME.
build_preset() {
  local preset=$1
  shift
  cmake -S "$root" --preset "$preset" --log-level=WARNING >/dev/null
  cmake --build "$build/$preset" ${1:+--target "$@"} -- --quiet
}

# conda_environment NAME PACKAGE...: prints the folder of a conda-forge environment, made once.
conda_environment() {
  local prefix="$tools/$1" conda
  shift
  if [[ $(cat "$prefix/.packages" 2>/dev/null) != "$*" ]]; then
    conda=$(command -v micromamba || command -v mamba || command -v conda) ||
      unavailable "install micromamba, mamba or conda, to get from conda-forge: $*"
    rm -rf "$prefix"
    "$conda" create -q -y -p "$prefix" --override-channels -c conda-forge "$@" >&2 ||
      unavailable "conda-forge did not supply: $*"
    echo "$*" >"$prefix/.packages"
  fi
  echo "$prefix"
}
