#!/usr/bin/env bats
# Every kind of plot, drawn by the gnuplot 5 on the PATH and by $GNUPLOT_6.

load ../../cli/helpers

ROOT=$BATS_TEST_DIRNAME/../../..

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    PATH="$(dirname "$GCSTRESS"):$PATH"
    {
        gcstress report "$ROOT/results/reference/run" --plots time-space,lbo -o heaps
        gcstress run --gc gen,marksweep,glibc --structure array --count 1000,3000 --threads 1,2 \
            --heap 2M --reps 3 -o counts
        gcstress compare counts "$ROOT/tests/fixtures/format-1/run" counts -o compared
        gcstress run paper --gc gen --structure array --gc-cpus 0 -o paper
        gcstress import "$ROOT/tests/fixtures/logs/unified-g1.log" -o imported
        gcstress timeline counts --trial 0001-1 -o timeline
        gcstress diversity "$ROOT"/results/reference/traces/*.csv -o diversity
    } >log 2>&1 || {
        cat log
        return 1
    }
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# draw GNUPLOT SCRIPT DIR: fails on a warning too.
draw() {
    mkdir -p "$3"
    cp "${2%.gp}".{gp,csv} "$3"
    same "$(cd "$3" && LC_ALL=C.UTF-8 "$1" "${2##*/}" 2>&1)" ''
}

# alike SCRIPT
alike() {
    local picture
    picture=$(basename "$1" .gp).svg
    draw gnuplot "$1" five && draw "$GNUPLOT_6" "$1" six &&
        "$BATS_TEST_DIRNAME/same_geometry.py" {five,six}/"$picture"
}

@test "the two gnuplots are versions 5 and 6" {
    same "$(gnuplot --version | cut -c-9), $("$GNUPLOT_6" --version | cut -c-9)" 'gnuplot 5, gnuplot 6'
}

@test "the figures here use every one of the plot scripts" {
    for script in "$ROOT"/plots/draw/scripts/*.gp; do
        grep -rqxF --include '*.gp' "$(head -n 1 "$script")" "$BATS_FILE_TMPDIR" || same "$script" 'a script in use'
    done
}

@test "each figure has the same geometry in both versions" {
    unlike=()
    while read -r script; do
        alike "$script" || unlike+=("$script")
    done < <(find "$BATS_FILE_TMPDIR" -name '*.gp')
    same "${unlike[*]}" ''
}

@test "a whisker that is drawn down to the axis would be seen" {
    sed '/^arrow_start(/s/= .*/= column(2)/' "$BATS_FILE_TMPDIR/heaps/plots/time-space.gp" >time-space.gp
    cp "$BATS_FILE_TMPDIR/heaps/plots/time-space.csv" .
    run -1 alike "$PWD/time-space.gp"
    says 'only six/time-space.svg has'
}

@test "the report finds the same marks in the pictures of both versions" {
    gcstress report "$BATS_FILE_TMPDIR/counts" -o five
    PATH=$(dirname "$GNUPLOT_6"):$PATH gcstress report "$BATS_FILE_TMPDIR/counts" -o six
    for version in five six; do
        grep -oE 'class="m"[^<]*<title>[^<]*' "$version/report.html" >"$version.marks"
    done
    diff five.marks six.marks
}
