# Unit tests of the driver: each tests/unit/test_*.c is a cmocka program, and the folder's other
# files are their helpers.

UNIT_TESTS := $(patsubst tests/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/test_*.c))
UNIT_HELPERS := $(filter-out tests/unit/test_%,$(wildcard tests/unit/*.c))

$(BUILD)/obj/tests/%.o: WARNINGS := -Wall

$(BUILD)/tests/unit-helpers.a: $(call objects,$(UNIT_HELPERS))
	@mkdir -p $(@D) && rm -f $@
	$(AR) rcs $@ $^

$(BUILD)/tests/unit/%: $(BUILD)/obj/tests/unit/%.o $(BUILD)/tests/unit-helpers.a \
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
