# Servers for the fleet's tests: on loopback, with throwaway keys, and configured in $SERVERS alone.
# shellcheck disable=SC2154 # bats sets $output and $status

load ../cli/helpers

PATH=$PATH:/usr/sbin
SERVERS=$BATS_FILE_TMPDIR

# unused_port FROM: one that was not given out before, below those that the kernel gives to clients.
unused_port() {
    local port
    while port=$(($1 + SRANDOM % 6000)); do
        if [ -z "$(ss -Htan "sport = :$port")" ] && mkdir "$SERVERS/port-$port"; then break; fi
    done
    echo "$port"
}

listens() { [ -n "$(ss -Hltn "src 127.0.0.1:$1")" ]; }

is_gone() { [[ $(ps -o state= -p "$1") != [^Z]* ]]; }

# family PID: it and its descendants, parents first.
family() {
    local child
    echo "$1"
    for child in $(ps -o pid= --ppid "$1"); do family "$child"; done
}

# start_server NAME COMMAND...
start_server() {
    "${@:2}" </dev/null >>"$SERVERS/$1.log" 2>&1 3>&- &
    echo $! >"$SERVERS/$1.server"
    disown
}

# kill_server NAME: with all that it runs, and with no warning, as when the power fails.
kill_server() {
    local pids pid
    [ -e "$SERVERS/$1.server" ] || return 0
    mapfile -t pids < <(family "$(cat "$SERVERS/$1.server")")
    kill -STOP "${pids[@]}" 2>/dev/null || true
    kill -KILL "${pids[@]}" 2>/dev/null || true
    for pid in "${pids[@]}"; do eventually is_gone "$pid"; done
    rm "$SERVERS/$1.server"
}

kill_servers() {
    local file
    for file in "$SERVERS"/*.server; do kill_server "$(basename "$file" .server)"; done
}

# addresses NAME...: those on which these servers listen.
addresses() {
    local name
    for name; do
        ss -Hltnp | grep "pid=$(cat "$SERVERS/$name.server")," | awk '{ print $4 }'
    done | sed 's/:[0-9]*$//' | sort -u
}

# ssh

# add_host NAME: an sshd that ssh knows by that name. Its sessions first run $SERVERS/NAME.env.
add_host() {
    local port
    port=$(unused_port 20000)
    [ -e "$SERVERS/key" ] || ssh-keygen -q -t ed25519 -N '' -f "$SERVERS/key"
    ((EUID != 0)) || mkdir -p /run/sshd
    cat >"$SERVERS/$1.sshd" <<END
ListenAddress 127.0.0.1:$port
HostKey $SERVERS/key
AuthorizedKeysFile $SERVERS/key.pub
AuthenticationMethods publickey
PidFile none
StrictModes no
UsePAM no
PermitUserRC no
SetEnv HOME=$SERVERS
ForceCommand . $SERVERS/$1.env; eval "\$SSH_ORIGINAL_COMMAND"
END
    cat >>"$SERVERS/ssh_config" <<END
Host $1
    HostName 127.0.0.1
    Port $port
END
    echo "[127.0.0.1]:$port $(cat "$SERVERS/key.pub")" >>"$SERVERS/known_hosts"
    echo "$port" >"$SERVERS/$1.port"
}

# After the last add_host. Any other name fails without a connection.
finish_ssh_config() {
    cat >>"$SERVERS/ssh_config" <<END
Match !host 127.0.0.1
    ProxyCommand false
Host *
    IdentityFile $SERVERS/key
    IdentitiesOnly yes
    IdentityAgent none
    UserKnownHostsFile $SERVERS/known_hosts
    GlobalKnownHostsFile none
    KexAlgorithms curve25519-sha256
END
    export PARALLEL_SSH="ssh -F $SERVERS/ssh_config" PARALLEL_HOME=$SERVERS
}

boot_host() {
    [ ! -e "$SERVERS/$1.server" ] || return 0
    start_server "$1" "$(command -v sshd)" -D -e -f "$SERVERS/$1.sshd"
    eventually listens "$(cat "$SERVERS/$1.port")"
}

# on_host NAME VARIABLE=VALUE...: for its later sessions.
on_host() {
    printf 'export %q\n' "${@:2}" >>"$SERVERS/$1.env"
}

# Slurm

nodes_are_idle() { [ "$(sinfo --noheader --format=%T 2>/dev/null | sort -u)" = idle ]; }
queue_is_empty() { [ -z "$(squeue --noheader)" ]; }

# The default partition has one node. A second slurmd lets a job array spread over `pair`.
start_slurm() {
    local node socket=$SERVERS/munge.socket
    # The daemons listen on the address of the host's name, which in a container is not loopback.
    local on_loopback=(env LD_PRELOAD=libnss_wrapper.so NSS_WRAPPER_HOSTNAME=localhost)
    export SLURM_CONF=$SERVERS/slurm.conf
    mkdir "$SERVERS/state"
    mungekey --create --keyfile "$SERVERS/munge.key"
    start_server munged munged --foreground --force --socket "$socket" \
        --key-file "$SERVERS/munge.key" --pid-file "$SERVERS/munged.pid" \
        --seed-file "$SERVERS/munged.seed"
    cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$(unused_port 26000)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$socket
StateSaveLocation=$SERVERS/state
SlurmdSpoolDir=$SERVERS/spool-%n
SlurmctldPidFile=$SERVERS/slurmctld.pid
SlurmdPidFile=$SERVERS/slurmd-%n.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
NodeName=n1 NodeHostname=localhost NodeAddr=127.0.0.1 Port=$(unused_port 26000) CPUs=2 Features=old,big
NodeName=n2 NodeHostname=localhost NodeAddr=127.0.0.1 Port=$(unused_port 26000) CPUs=2 Features=new,big
PartitionName=single Nodes=n1 Default=YES
PartitionName=pair Nodes=n1,n2
END
    eventually test -S "$socket"
    start_server slurmctld "${on_loopback[@]}" slurmctld -D
    for node in n1 n2; do start_server "$node" "${on_loopback[@]}" slurmd -D -N "$node"; done
    eventually nodes_are_idle
}

# Runs

# Two collectors on one piece of work: trials 0001-1 to 0002-3.
# shellcheck disable=SC2034 # for the tests
SMALL=(--gc 'gen,glibc' --structure array --reps 3 --events none --no-report)

# Starts `gcstress run` with its messages in ./log, and sets $driver.
start_run() {
    gcstress run "$@" >table 2>log 3>&- &
    driver=$!
}

# await_run STATUS: also sets $output to its messages.
await_run() {
    local code=0
    eventually is_gone "$driver"
    wait "$driver" || code=$?
    driver=''
    output=$(cat log)
    echo "$output"
    same "$code" "$1"
}

end_run() {
    [ -z "$driver" ] || kill -KILL "$driver" 2>/dev/null || true
}

# has_trials DIR N: at least.
has_trials() { [ -e "$1/trials.jsonl" ] && (($(wc -l <"$1/trials.jsonl") >= $2)); }

# is_whole DIR N: it has N trials, all ok, each once and with its files.
is_whole() {
    local id
    same "$(trials "$1" '[length, (map(select(.status == "ok").id) | unique | length)]')" "[$2,$2]"
    for id in $(trials "$1" '.[].id'); do
        same "$(cat "$1/trials/$id/latency.csv")" $'low_ns,high_ns,count\n1000,1100,10'
    done
}

# trials_run LOG: the ids of the trials that the fake worker began, in order.
trials_run() { sed -n 's|^run .*/trials/\([0-9-]*\) .*|\1|p' "$1"; }
