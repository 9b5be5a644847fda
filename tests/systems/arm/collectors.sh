# Runs on the emulated machine at full speed, and on this machine too, for the right answers.
# shellcheck shell=sh
gcstress run --reps 1 --no-report --pretouch off --warmup 0 --events none --verify -o verified \
    --gc all,gen:promotion=buckets:remset=entry-table:pretenure=on,gen:remset=objects \
    --workload paper,handoff,graph --structure treemap --count 150 --items 10 --threads 3 \
    --live 128K --heap 64M --stress 128K >log 2>&1
