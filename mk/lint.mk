# Formatting and static checks. Each file's clang-tidy result is a stamp, so they run side by side.
# It includes clang's own warnings on the source.

CODE_FOLDERS := bench examples gc harness packaging platforms plots results tests workloads
C_FILES = $(shell find $(CODE_FOLDERS) -name '*.[ch]')
SHELL_FILES = .ci/run $(shell find $(CODE_FOLDERS) scripts -name '*.sh' -o -name '*.bash' \
	-o -name '*.bats')
# Code that is compiled for each family is checked for the one that leaves least of it out.
TIDY_FAMILY := malloc
# How far the static analyser explores each function. Its default, 225000, is too slow for CI.
ANALYZER_NODES := 12000

.PHONY: check-style format
check-style: $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))
	@scripts/check-layout.sh
	@clang-format --dry-run --Werror $(C_FILES)
	@shellcheck --external-sources $(SHELL_FILES)

$(BUILD)/tidy/tests/workloads/test_workloads.ok: TIDY_FAMILY := bump
$(BUILD)/tidy/examples/library/%.ok: TIDY_FAMILY := generational
$(BUILD)/tidy/%.ok: %.c .clang-tidy $(filter %.h,$(C_FILES)) $(wildcard */*/*.def)
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(LANGUAGE) $(DRIVER_CFLAGS) -fno-caret-diagnostics \
		$(if $(filter tests/% examples/%,$<),,$(WARNINGS)) \
		-Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_NODES) \
		-DGC_FAMILY_NAME='"$(TIDY_FAMILY)"' -DGC_FAMILY='"gc/families/$(TIDY_FAMILY).h"'
	@touch $@

format:
	@clang-format -i $(C_FILES)
