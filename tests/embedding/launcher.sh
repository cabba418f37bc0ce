#!/usr/bin/env bash
# openaclnn-run and set_env.sh, from a copy of an installation whose path has spaces.
# Usage: launcher.sh PREFIX
# shellcheck disable=SC2016 # The commands expand their own variables.
set -euo pipefail

here=$(dirname "$(realpath "$0")")
scratch=$(realpath "$(mktemp -d)")
trap 'rm -rf "$scratch"' EXIT
cp -a "$1" "$scratch/moved prefix"
cd "$scratch"
mkdir 'other bin'
ln -s '../moved prefix/bin/openaclnn-run' 'other bin/run'
PATH="$scratch/other bin:$PATH"
tree=$(dirname "$(find "$scratch" -name set_env.sh)")
unset "${!OPENACLNN_@}" "${!ASCEND_@}" TASK_QUEUE_ENABLE LD_LIBRARY_PATH

# gives STATUS PATTERN COMMAND...
gives() {
  local output status=0
  output=$("${@:3}" 2>&1) || status=$?
  # shellcheck disable=SC2053 # It is a pattern.
  [[ $status == "$1" && $output == $2 ]] && return
  echo "error: '${*:3}' should give $1 and '$2', but gave $status and '$output'" >&2
  exit 1
}

# Arguments, input, status and signals.
gives 0 '<a b><><--strict><$x><\*>' run printf '<%s>' 'a b' '' --strict '$x' '*'
gives 0 input run -- cat <<<input
gives 42 '' run sh -c 'exit 42'
gives 127 '*no-such-command*' run no-such-command
gives 0 same bash -c 'exec run sh -c "[ \$\$ = $$ ] && echo same"'
gives 0 "$(grep SigIgn /proc/self/status)" run grep SigIgn /proc/self/status
gives 0 'Usage: openaclnn-run*--soc*' run --help
gives 2 '*command is missing*' run --strict
gives 2 '*no option --fast*' run --fast true
gives 2 '*--soc needs*' run --soc
gives 2 '*--soc needs*' run --soc --strict true

# The environment.
settings=(sh -c 'echo "$TASK_QUEUE_ENABLE,$OPENACLNN_STRICT,$OPENACLNN_SOC"')
gives 0 0,, run "${settings[@]}"
gives 0 2,1,Ascend910A env TASK_QUEUE_ENABLE=2 run --strict --soc Ascend910A "${settings[@]}"
gives 0 0,,Ascend910A run --soc=Ascend910A "${settings[@]}"
gives 0 "$tree/lib64:/mine" env LD_LIBRARY_PATH=/mine run printenv LD_LIBRARY_PATH
variables() { "$@" env | grep -vE '^(_|SHLVL)=' | sort; }
diff <(variables run) <(variables bash -c 'source "$0" && exec "$@"' "$tree/set_env.sh")
gives 0 '' run sh -c 'cd "$ASCEND_HOME_PATH" && test -d opp && test -d runtime && test -d compiler'
gives 0 910B2 run sh -c '"$ASCEND_HOME_PATH/bin/npu-smi" info | awk "NR == 7 { print \$3 }"'

# A program that is linked as llama.cpp is.
run sh -c 'cc "$0" -o chip -I"$ASCEND_TOOLKIT_HOME/include" -L"$ASCEND_TOOLKIT_HOME/lib64" \
  -lascendcl -lnnopbase -lopapi -lacl_op_compiler' "$here/chip.c"
gives 0 'Ascend910B2 eager' run ./chip
gives 0 'Ascend310P3 strict' run --soc Ascend310P3 --strict ./chip
gives 1 '*OPENACLNN_SOC is "Z80"*' run --soc Z80 ./chip
