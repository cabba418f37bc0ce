# shellcheck shell=bash
# Sourced after common.sh by the scripts that run Python.

# python_environment NAME INTERPRETER PIP_ARGUMENT...: prints the folder of a virtual environment,
# made once. It sees the packages of a conda INTERPRETER, and none of any other.
python_environment() {
  local prefix="${tools:?}/venv-$1" interpreter=$2 options=()
  shift 2
  if [[ $(cat "$prefix/.packages" 2>/dev/null) != "$interpreter $*" ]]; then
    [[ ! -d ${interpreter%/bin/*}/conda-meta ]] || options=(--system-site-packages)
    "$interpreter" -m venv --clear "${options[@]}" "$prefix" >&2 ||
      unavailable "$interpreter cannot make a virtual environment"
    "$prefix/bin/pip" install -q --disable-pip-version-check "$@" >&2 ||
      unavailable "pip did not supply: $*"
    echo "$interpreter $*" >"$prefix/.packages"
  fi
  echo "$prefix"
}

# Prints the folder of the environment that runs the generator and its tests.
generator_environment() {
  need_packages python3 python3-venv >&2
  python_environment generator python3 libclang==18.1.1 pytest==9.2.0
}
