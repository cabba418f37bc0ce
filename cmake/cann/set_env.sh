# shellcheck shell=bash
# Source this file in bash or zsh, to point builds and programs written for CANN at openaclnn.
# openaclnn-run sources it too.

# shellcheck disable=SC2128 # With an index, other shells would stop at a syntax error.
openaclnn_cann=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE:-$0}")" >/dev/null && pwd)
if [ ! -e "$openaclnn_cann/lib64/libascendcl.so" ]; then
  echo "set_env.sh: cannot find its own tree; source the installed file, in bash or zsh" >&2
  unset openaclnn_cann
  return 1
fi
case $openaclnn_cann in *[:\;]*)
  echo "set_env.sh: the dynamic loader cannot search $openaclnn_cann, which has a ':' or a ';'" >&2
  unset openaclnn_cann
  return 1
  ;;
esac

export ASCEND_HOME_PATH="$openaclnn_cann"
export ASCEND_TOOLKIT_HOME="$openaclnn_cann"
export ASCEND_AICPU_PATH="$openaclnn_cann"
export ASCEND_OPP_PATH="$openaclnn_cann/opp"
# The vendor's sample CMake files look here, and otherwise in /usr/local/Ascend.
export ASCEND_CUSTOM_PATH="$openaclnn_cann"
export LD_LIBRARY_PATH="$openaclnn_cann/lib64${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
# Last, so that a real npu-smi is still found.
export PATH="${PATH:+$PATH:}$openaclnn_cann/bin"

# The tree hides a real toolkit only in part. If its device were found, the two would mix, and
# strict mode would pass without having checked anything.
export OPENACLNN_BACKEND=cpu
# Clients choose their code by the chip's name, and refuse to start without one.
export OPENACLNN_SOC_NAME="${OPENACLNN_SOC_NAME:-Ascend910B2}"
# With its task queue on, torch-npu skips every call after a refused one, in silence.
export TASK_QUEUE_ENABLE="${TASK_QUEUE_ENABLE:-0}"
unset openaclnn_cann
