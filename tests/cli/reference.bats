#!/usr/bin/env bats
# The stored results in results/reference.

load helpers

@test "the documented speed table is what the stored trials give, with every row measured" {
    local root=$BATS_TEST_DIRNAME/../..
    run --separate-stderr -0 "$root/bench/speed.sh" "$(dirname "$GCSTRESS")" "$root/results/reference/speed"
    [[ $output != *n/a* ]]
    diff <(echo "$output") <(sed -n '/^| Ratio |/,/^$/{/./p}' "$root/docs/performance.md")
}
