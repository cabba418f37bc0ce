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
gives 127 'openaclnn-run: no-such-command: command not found' run no-such-command
gives 127 'openaclnn-run: ./no-such-file: command not found' run ./no-such-file
gives 0 same bash -c 'exec run sh -c "[ \$\$ = $$ ] && echo same"'
gives 0 "$(grep SigIgn /proc/self/status)" run grep SigIgn /proc/self/status
gives 0 'Usage: openaclnn-run*--soc*' run --help
version=$(sed -n 's/^Version: //p' "$tree/../../pkgconfig/openaclnn.pc")
gives 0 "openaclnn $version" run --version
gives 2 '*command is missing*' run --strict
gives 2 '*no option --fast*' run --fast true
gives 2 '*--soc needs*' run --soc
gives 2 '*--soc needs*' run --soc --strict true

# The same through the gate, where the command is a child.
clean=$'\nopenaclnn-run: strict mode has no findings'
gives 0 "<a b><><--leaks>$clean" run --strict sh -c 'printf "<%s>" "$@"; echo' - 'a b' '' --leaks
gives 0 "input$clean" run --strict cat <<<input
gives 0 "closed$clean" bash -c 'run --strict echo closed <&-'
gives 42 "${clean:1}" run --strict sh -c 'exit 42'
gives 127 'openaclnn-run: no-such-command: command not found' run --strict no-such-command
gives 126 "*$clean" run --strict "$scratch"
gives 0 "$(grep SigIgn /proc/self/status)$clean" run --strict grep SigIgn /proc/self/status
gives 0 "$(ls /proc/self/fd)$clean" run --strict ls /proc/self/fd
# The command signals the launcher as its first deed, and must get that signal back.
relay='trap "kill \$!; echo got $0; exit 7" "$0"; sleep 60 >&- 2>&- & kill -s "$0" $PPID; wait'
for signal in HUP INT QUIT TERM USR1 USR2; do
  gives 7 "got $signal$clean" env --default-signal run --strict sh -c "$relay" "$signal" </dev/null
done
gives 143 "${clean:1}" run --strict sh -c 'kill $PPID; exec sleep 60'
mkdir temporary
gives 0 "${clean:1}" env TMPDIR=temporary run --strict true
rmdir temporary

# The environment.
settings=(sh -c 'echo "$TASK_QUEUE_ENABLE,$OPENACLNN_STRICT,$OPENACLNN_SOC"')
gives 0 0,, run "${settings[@]}"
gives 0 "2,1,Ascend910A$clean" \
  env TASK_QUEUE_ENABLE=2 run --strict --soc Ascend910A "${settings[@]}"
gives 0 0,,Ascend910A run --soc=Ascend910A "${settings[@]}"
gives 0 "$tree/lib64:/mine" env LD_LIBRARY_PATH=/mine run printenv LD_LIBRARY_PATH
variables() { "$@" env | grep -vE '^(_|SHLVL)=' | sort; }
diff <(variables run) <(variables bash -c 'source "$0" && exec "$@"' "$tree/set_env.sh")
gives 0 '' run sh -c 'cd "$ASCEND_HOME_PATH" && test -d opp && test -d runtime && test -d compiler'
gives 0 910B2 run sh -c '"$ASCEND_HOME_PATH/bin/npu-smi" info | awk "NR == 7 { print \$3 }"'

# Programs that are linked as llama.cpp is.
for program in chip mistakes; do
  run sh -c 'cc -g "$0" -o "$1" -I"$ASCEND_TOOLKIT_HOME/include" -L"$ASCEND_TOOLKIT_HOME/lib64" \
    -lascendcl -lnnopbase -lopapi -lacl_op_compiler' "$here/$program.c" "$program"
done
gives 0 'Ascend910B2 eager' run ./chip
gives 0 "Ascend310P3 strict$clean" run --soc Ascend310P3 --strict ./chip
gives 0 "Ascend910B2 strict$clean" env OPENACLNN_BACKEND=npu run --strict ./chip
gives 1 '*OPENACLNN_SOC is "Z80"*' run --soc Z80 ./chip

# finds STATUS PATTERN COMMAND...: the launcher's own lines are that one finding and the summary.
finds() {
  gives "$1" "openaclnn-run: finding 1: $2"$'\nopenaclnn-run: strict mode has 1 finding' \
    bash -c 'set -o pipefail; "$@" 2>&1 | grep ^openaclnn-run:' - "${@:3}"
}

race='aclrtMemsetAsync: a race*stream 1*aclrtMemsetAsync on the default stream*'
gives 0 "${clean:1}" run --leaks ./mistakes none
gives 0 '' env OPENACLNN_STRICT=1 run ./mistakes race
finds 1 "$race" run --strict ./mistakes race
finds 5 "$race" run --strict sh -c './mistakes race; exit 5'
finds 1 "$race" \
  run --strict sh -c 'cd / && "$0" race >/dev/null 2>&1 & "$0" race; wait' "$PWD/mistakes"
gives 1 '*finding 1: *finding 2: *has 2 findings' \
  run --strict sh -c './mistakes race; ./mistakes early'
finds 1 'host code: a race*pinned memory*aclrtMemcpyAsync*stream 1*' run --strict ./mistakes early
gives 0 "${clean:1}" run --strict ./mistakes leak
finds 1 'at exit: leaked*device memory*aclrtFree' run --leaks ./mistakes leak
ulimit -c 0
finds 139 'SIGSEGV: host code touched device memory*byte 0 of a block of 4*' \
  run --strict ./mistakes touch

# The first caller of a finding is the line of the mistake.
for mistake in race touch; do
  callers=$(run --strict ./mistakes $mistake 2>&1 | grep -o 'mistakes+0x[0-9a-f]*') || true
  read -r caller <<<"$callers"
  line=$(grep -n "\"$mistake\"" "$here/mistakes.c")
  gives 0 "*mistakes.c:${line%%:*}?( *)" addr2line -e mistakes "${caller#*+}"
done

# The names of C++ are demangled.
finding=$'aclrtFree: no\t_ZN4pool5clearEv (pool.so+0x10)'
gives 1 $'*aclrtFree: no\n    in pool::clear (pool.so+0x10)\n*' \
  run --strict sh -c 'echo "$0" >"$OPENACLNN_REPORT"' "$finding"
