# Benchmarks of gcstress itself. Each bench/NAME.c may use all of the driver's code.

BENCH_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard bench/*.c))

$(BUILD)/bench/%: $(BUILD)/obj/bench/%.o $(BUILD)/tests/unit-helpers.a $(BUILD)/resources.o \
		$(BUILD)/driver.a
	@mkdir -p $(@D)
	$(LINK) $^ $(DRIVER_LIBS) -o $@

.PHONY: bench-programs
bench-programs: $(BENCH_PROGRAMS)
