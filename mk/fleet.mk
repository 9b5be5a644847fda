# The tests of run --hosts and run --slurm, which start sshd and Slurm on loopback. They are no part
# of `make test`, and need: scripts/install-packages.sh fleet

.PHONY: check-fleet
check-fleet: $(patsubst tests/fleet/%.bats,check-fleet-%,$(wildcard tests/fleet/*.bats))
check-fleet-%: all
	GCSTRESS=$(abspath $(BUILD))/gcstress bats tests/fleet/$*.bats
