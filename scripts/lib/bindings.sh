# shellcheck shell=bash
# Sourced after common.sh by the checks of the language packages.

# Makes the folder $outside, which is not in the checkout and goes when the script ends. In it,
# $outside/openaclnn is a git repository of the working tree as it is now, with no build tree.
leave_checkout() {
  need_packages git
  outside=$(mktemp -d)
  trap 'rm -rf "$outside"' EXIT
  local git=(git -C "$outside/openaclnn" -c user.name=check -c user.email= -c commit.gpgsign=false)
  mkdir "$outside/openaclnn"
  git -C "${root:?}" ls-files -z --cached --others --exclude-standard |
    tar -C "$root" --null --ignore-failed-read -T - -cf - | tar -C "$outside/openaclnn" -xf -
  "${git[@]}" init -q -b main
  "${git[@]}" add -A
  "${git[@]}" commit -q --no-verify -m Snapshot
}

# on_every_back_end COMMAND...: runs it on the CPU, in strict mode, and over the vendor stand-in.
# Strict mode must find nothing, so a test that provokes a finding names a report of its own.
on_every_back_end() {
  local standin="${build:?}/standin" report findings status=0
  (
    lock standin
    [[ -f $standin/build.ninja ]] ||
      cmake -S "$root/tests/npu/standin" -B "$standin" -G Ninja --log-level=WARNING >/dev/null
    build_quietly "$standin" --target standin_cann
  )
  say "On the CPU"
  OPENACLNN_BACKEND=cpu OPENACLNN_STRICT=0 "$@"
  say "In strict mode"
  report=$(mktemp)
  OPENACLNN_BACKEND=cpu OPENACLNN_STRICT=1 OPENACLNN_REPORT=$report "$@" || status=$?
  findings=$(<"$report")
  rm "$report"
  [[ -z $findings ]] || die "strict mode found:"$'\n'"$findings"
  ((status == 0)) || return "$status"
  say "Over the vendor stand-in"
  OPENACLNN_BACKEND=npu ASCEND_HOME_PATH="$standin/cann" STANDIN_CHECK_LEAKS=1 "$@"
}

# expect_line LINE COMMAND...: it must succeed, and print that line.
expect_line() {
  local line=$1 output
  shift
  output=$("$@") || die "this failed: $*"$'\n'"$output"
  grep -qxF "$line" <<<"$output" || die "no line '$line' in:"$'\n'"$output"
}

# code_blocks LANGUAGE OPEN CLOSE: prints that language's code in the README and on its page, with
# each block between the lines OPEN and CLOSE. Fails if there is none.
code_blocks() {
  awk -v language="$1" -v opening="$2" -v closing="$3" '
    $0 == "```" language { print opening; inside = found = 1; next }
    $0 == "```" && inside { print closing; inside = 0 }
    inside
    END { exit !found }' "$root/README.md" "$root/docs/$1.md"
}

# Packaging two crates, of which one needs the other, takes cargo 1.90.
need_rust() {
  local minor environment
  minor=$(cargo --version 2>/dev/null | cut -d. -f2) || minor=0
  if ((minor < 90)) || ! { cargo clippy --version && cargo fmt --version; } >/dev/null 2>&1; then
    echo "note: no cargo 1.90 or later with clippy and rustfmt here; taking conda-forge's" >&2
    environment=$(conda_environment rust 'rust>=1.90')
    PATH="$environment/bin:$PATH"
  fi
}
