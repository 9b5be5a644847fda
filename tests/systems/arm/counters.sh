# Runs on the emulated machine while its clock counts instructions, which its PMU needs.
# shellcheck shell=sh
gcstress platform --json --threads 2 --pin spread >spread.json
gcstress platform --json --threads 2 --pin cores >cores.json

measure() {
    gcstress run --reps 1 --no-report --pretouch off --warmup 0 --structure array --live 256K \
        --heap 1M --count 4000 "$@" >>log 2>&1
}

measure --gc semispace --threads 2 --pin spread -o pinned
measure --gc semispace,nogc,glibc --events instructions -o split
measure --gc concurrent,boehm --gc-cpus 1 --events instructions -o helpers
# The PMU has 7 counters, and the emulator counts two events. So these are 12 spellings of those two.
measure --gc semispace -o multiplexed \
    --events instructions,cycles,r8,r08,r008,r0008,r11,r011,r0011,r00011,0x8,0x11
