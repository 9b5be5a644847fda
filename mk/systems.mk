# Tests on other systems: an emulated Arm machine, another compiler, another gnuplot, and Debian 13.

.PHONY: check-arm arm-build check-clang check-gnuplot-6 check-debian-13

# These builds are for right answers, not speed, and -O1 compiles the workloads six times as fast.
OTHER_SYSTEMS_CFLAGS := -O1
# The three families that are left out only combine the others' fast paths.
ARM_FAMILIES := $(filter-out cards-% objects-% generational-%,$(FAMILIES))
CLANG_FAMILIES := $(filter generational bump sizeclass malloc boehm,$(FAMILIES))

ARM_SYSROOT := $(abspath $(BUILD))/arm/sysroot
$(BUILD)/arm/sysroot.done: tests/systems/arm/sysroot.sh
	@rm -rf $(ARM_SYSROOT) && $< $(ARM_SYSROOT) && touch $@

arm-build: $(BUILD)/arm/sysroot.done
	+@PKG_CONFIG_SYSROOT_DIR=$(ARM_SYSROOT) \
		PKG_CONFIG_LIBDIR=$(ARM_SYSROOT)/usr/lib/aarch64-linux-gnu/pkgconfig:$(ARM_SYSROOT)/usr/share/pkgconfig \
		$(MAKE) $(AFRESH) BUILD=$(BUILD)/arm WERROR=1 AR=aarch64-linux-gnu-ar \
		CC='aarch64-linux-gnu-gcc --sysroot=$(ARM_SYSROOT)' \
		CFLAGS=$(OTHER_SYSTEMS_CFLAGS) DRIVER_OPTIMIZE=-O0 WORKER_FAMILIES='$(ARM_FAMILIES)' all

check-arm: all
	@scripts/install-packages.sh run test arm
	+@$(MAKE) $(AFRESH) arm-build
	GCSTRESS=$(abspath $(BUILD))/gcstress ARM_BUILD=$(abspath $(BUILD))/arm bats tests/systems/arm

check-clang:
	@scripts/install-packages.sh build run test clang
	+@$(MAKE) $(AFRESH) BUILD=$(BUILD)/clang CC=clang WERROR=1 \
		CFLAGS=$(OTHER_SYSTEMS_CFLAGS) DRIVER_OPTIMIZE=-O0 WORKER_FAMILIES='$(CLANG_FAMILIES)' check-cli-workloads

$(BUILD)/gnuplot-6/bin/gnuplot:
	micromamba create --quiet --yes --prefix $(abspath $(BUILD))/gnuplot-6 --channel conda-forge gnuplot=6

# GNUPLOT_6 names a gnuplot of version 6, to compare with version 5 on the PATH.
GNUPLOT_6 ?= $(BUILD)/gnuplot-6/bin/gnuplot
check-gnuplot-6: all $(GNUPLOT_6)
	@scripts/install-packages.sh run test python
	GCSTRESS=$(abspath $(BUILD))/gcstress GNUPLOT_6=$(abspath $(GNUPLOT_6)) bats tests/systems/gnuplot

check-debian-13:
	@scripts/install-packages.sh debootstrap
	tests/systems/debian-13.sh $(BUILD)/debian-13
