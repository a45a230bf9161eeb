#!/usr/bin/env bash
# fuzz.sh [TARGET...]
# Fuzzes each target in turn, or all of them, for HEADROOM_FUZZ_SECONDS (600), and prints a row of figures for each.
# The corpus, the logs and any findings are kept in build/asan/fuzz. With FILE for a target, it replays that finding.
export HEADROOM_PRESET=asan
# shellcheck source=tools/prelude.sh
source "$(dirname "$0")/prelude.sh"

work=$build/fuzz
dictionaries=$root/tests/fuzz/dictionaries
# Each input is written out as files, which is far quicker in memory.
scratch=$(mktemp --directory --tmpdir=/dev/shm 2>/dev/null || mktemp --directory)
trap 'rm -rf "$scratch"' EXIT

# fuzzer TARGET ARGUMENT...
fuzzer() {
    "$build/bin/fuzzer" --target="$1" --scratch="$scratch" -timeout=25 -malloc_limit_mb=256 -rss_limit_mb=2048 "${@:2}"
}

# last PATTERN LOG: the number after the last match.
last() {
    grep --text --only-matching -P "$1\K\d+" "$2" | tail -n 1
}

fuzz() {
    local log=$work/$1.log outcome=none
    mkdir -p "$work/corpus/$1" "$work/findings"
    fuzzer "$1" -max_total_time="${HEADROOM_FUZZ_SECONDS:-600}" -dict="$dictionaries/$1.dict" -print_final_stats=1 \
        -artifact_prefix="$work/findings/$1-" "$work/corpus/$1" "$work/seeds/$1" >"$log" 2>&1 || outcome="see $log"
    echo "| $1 | $(last 'runs in ' "$log") | $(last 'executed_units: ' "$log") | $(last 'cov: ' "$log") | $outcome |"
    [[ $outcome == none ]]
}

"$root/tools/build.sh" fuzzer replay_tests
if [[ -f ${1-} ]]; then
    name=$(basename "$1")
    fuzzer "${name%%-*}" "$1"
    exit
fi

(($#)) || mapfile -t targets < <(basename --multiple --suffix .dict "$dictionaries"/*.dict)
for target in "$@"; do
    [[ -f $dictionaries/$target.dict ]] || die "$target is no target. Each has a dictionary in $dictionaries."
    targets+=("$target")
done
HEADROOM_TEST_SEEDS=$work/seeds "$build/bin/replay_tests" SeedsTest -silent isAccepted >&2

status=0
echo "| target | seconds | inputs | edges covered | findings |"
for target in "${targets[@]}"; do
    fuzz "$target" || status=1
done
exit "$status"
