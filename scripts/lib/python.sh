# shellcheck shell=bash
# Sourced after common.sh by the scripts that run Python.

# python_environment NAME INTERPRETER PIP_ARGUMENT...: prints the folder of a virtual environment,
# made once. It sees the packages of a conda INTERPRETER, and none of any other.
python_environment() (
  local folder="${tools:?}/venv-$1" interpreter=$2 options=()
  lock "venv-$1"
  shift 2
  if [[ $(cat "$folder/.packages" 2>/dev/null) != "$interpreter $*" ]]; then
    [[ ! -d ${interpreter%/bin/*}/conda-meta ]] || options=(--system-site-packages)
    "$interpreter" -m venv --clear "${options[@]}" "$folder" >&2 ||
      unavailable "$interpreter cannot make a virtual environment"
    "$folder/bin/pip" install -q --disable-pip-version-check "$@" >&2 ||
      unavailable "pip did not supply: $*"
    echo "$interpreter $*" >"$folder/.packages"
  fi
  echo "$folder"
)

# Prints the folder of the environment that runs the generator and its tests.
generator_environment() {
  need_packages python3 python3-venv >&2
  python_environment generator python3 libclang==18.1.1 pytest==9.2.0
}

# Prints an interpreter that has PyTorch. torch-npu needs this very build, whose pybind11 is its own.
torch_interpreter() {
  local conda
  conda=$(conda_environment torch python=3.12 'pytorch-cpu=2.13.0=*_102' numpy ml_dtypes \
    matplotlib-base pip) || exit
  echo "$conda/bin/python"
}

# Prints the folder of the environment with PyTorch, in which the package is tested and timed.
torch_environment() {
  local interpreter
  interpreter=$(torch_interpreter) || exit
  python_environment torch "$interpreter" build==1.6.1 hypothesis==6.177.3 \
    mypy==2.5.0 pytest==9.2.0 ruff==0.17.8 scikit-build-core==1.2.1
}

# The same for torch-npu, beside which PyTorch starts only under openaclnn-run.
torch_npu_environment() {
  local interpreter
  interpreter=$(torch_interpreter) || exit
  python_environment torch-npu "$interpreter" torch-npu==2.13.0 transformers==5.27.1 \
    expecttest==0.3.0 pytest==9.2.0 pyyaml
}
