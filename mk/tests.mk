# Unit tests of the driver. Each test_*.c is a cmocka program, in the folder that is named for the
# source that it tests, and tests/support has their helpers.

UNIT_TESTS := $(patsubst tests/%.c,$(BUILD)/tests/%,$(wildcard \
	$(patsubst %,tests/%/test_*.c,platforms results plots harness)))
UNIT_HELPERS := $(wildcard tests/support/*.c)

# Optimising a test would take longer than running it.
$(BUILD)/obj/tests/%.o: WARNINGS := -Wall -O0

$(BUILD)/tests/unit-helpers.a: $(call objects,$(UNIT_HELPERS))
	@mkdir -p $(@D) && rm -f $@
	$(AR) rcs $@ $^

$(UNIT_TESTS): $(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(BUILD)/tests/unit-helpers.a \
		$(BUILD)/resources.o $(BUILD)/driver.a
	@mkdir -p $(@D)
	$(LINK) $^ $(DRIVER_LIBS) -lcmocka -o $@

.PHONY: check check-unit check-cli
check: check-unit check-cli

check-unit: $(UNIT_TESTS)
	@set -e; for program in $^; do $$program; done

# A target for each file, so that they run side by side.
CLI_TESTS := $(patsubst tests/cli/%.bats,%,$(wildcard tests/cli/*.bats))
check-cli: $(CLI_TESTS:%=check-cli-%)
check-cli-%: all
	GCSTRESS=$(abspath $(BUILD))/gcstress bats tests/cli/$*.bats
