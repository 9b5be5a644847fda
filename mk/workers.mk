# The workers: gc/ is compiled once, and the workloads once for each family of fast paths.

HAVE_BOEHM := $(shell pkg-config --exists bdw-gc 2>/dev/null && echo yes)
GEN_FAMILIES := generational cards objects entries
FAMILIES := bump sizeclass $(GEN_FAMILIES) $(GEN_FAMILIES:%=%-pretenuring) snapshot ranked \
	counting rc_immix arraylets trapping scoped pooled malloc $(if $(HAVE_BOEHM),boehm)
WORKER_FAMILIES := $(FAMILIES)
FAMILY_LIBS_boehm := -lgc

GC_SOURCES := $(filter-out $(if $(HAVE_BOEHM),,gc/adapters/boehm.c),$(wildcard gc/*/*.c gc/*/*/*.c))
WORKLOAD_SOURCES := gc/family.c $(wildcard workloads/*.c workloads/*/*.c)
WORKER_OBJECTS := $(call objects,$(wildcard harness/worker/*.c))

# Every contender gets the same flags. Without the first two, the compiler may drop a malloc
# together with its free. The third spares each call into a library a jump. The last keeps a
# hot loop's place in its cache lines from depending on what is linked before it.
WORKLOAD_CFLAGS := -fno-builtin-malloc -fno-builtin-free -fno-plt -falign-functions=64

family_objects = $(patsubst %.c,$(BUILD)/$(1)/%.o,$(2))

.PHONY: workers
all: workers
workers: $(WORKER_FAMILIES:%=$(BUILD)/workers/gcstress-worker-%)

$(BUILD)/obj/gc/%.o $(BUILD)/obj/platforms/probes/%.o $(BUILD)/obj/harness/worker/%.o: DRIVER_CFLAGS :=

$(BUILD)/gc.a: $(call objects,$(GC_SOURCES))
$(BUILD)/probes.a: $(call objects,$(wildcard platforms/probes/*.c))
$(BUILD)/gc.a $(BUILD)/probes.a:
	@rm -f $@
	$(AR) rcs $@ $^

# A family's name, and the folder of its header. NAME-pretenuring has the header of NAME.
define family_rules
$(BUILD)/$(1)/%.o: %.c
	@mkdir -p $$(@D)
	$$(COMPILE) $$(WARNINGS) $$(WORKLOAD_CFLAGS) -DGC_FAMILY_NAME='"$(1)"' \
		-DGC_FAMILY='"$(2)/$(1:%-pretenuring=%).h"' \
		$(if $(filter %-pretenuring,$(1)),-DGC_PRETENURING) -c $$< -o $$@
endef
$(foreach family,$(FAMILIES),$(eval $(call family_rules,$(family),gc/families)))

LINK_WORKER = mkdir -p $(@D) && $(LINK) $(filter %.o,$^) $(filter %.a,$^) $(FAMILY_LIBS_$*) -ldl -o $@

$(FAMILIES:%=$(BUILD)/workers/gcstress-worker-%): $(BUILD)/workers/gcstress-worker-%: \
		$(addprefix $(BUILD)/%/,$(WORKLOAD_SOURCES:.c=.o)) $(WORKER_OBJECTS) \
		$(BUILD)/gc.a $(BUILD)/probes.a
	$(LINK_WORKER)

# It is preloaded into JVMs too, so no sanitizer may instrument it.
workers: $(BUILD)/workers/gcstress-turn-clock.so
$(BUILD)/workers/gcstress-turn-clock.so: platforms/turn_clock/turn_clock.c \
		$(addprefix platforms/probes/,clock.h turn.h)
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(CPPFLAGS) $(CFLAGS) $(WARNINGS) -shared -fPIC $(LDFLAGS) $< -ldl -o $@

NO_BOEHM_WORKER := $(BUILD)/workers/gcstress-worker-no-boehm
workers:
ifdef HAVE_BOEHM
	@rm -f $(NO_BOEHM_WORKER)
else
	@rm -f $(BUILD)/workers/gcstress-worker-boehm
	@cp harness/worker/no-boehm.sh $(NO_BOEHM_WORKER)
endif

# Tests of the collectors and workloads.

RACE_FAMILIES := bump sizeclass $(GEN_FAMILIES) snapshot ranked counting rc_immix arraylets \
	trapping

# Each is a program, for the families that it has something to say about.
GC_TESTS := $(RACE_FAMILIES:%=races-%) $(FAMILIES:%=conformance-%) \
	$(GEN_FAMILIES:%=gen-%) gen-generational-pretenuring \
	$(addprefix designs-,bump generational snapshot ranked counting scoped pooled) \
	realtime-arraylets realtime-trapping pauses-rc_immix workloads

$(foreach family,$(FAMILIES),$(BUILD)/$(family)/tests/%.o): WARNINGS := -Wall -O1

SCENARIO_OBJECTS := $(BUILD)/%/tests/gc/scenario.o $(BUILD)/%/gc/family.o $(BUILD)/gc.a
LINK_GC_TEST = mkdir -p $(@D) && $(LINK) $^ $(FAMILY_LIBS_$*) -lcmocka -ldl -o $@

$(BUILD)/tests/gc/conformance-%: $(BUILD)/%/tests/gc/test_conformance.o \
		$(BUILD)/%/tests/gc/random_graph.o $(BUILD)/%/tests/gc/finalizers.o \
		$(BUILD)/%/tests/gc/heap_ladder.o $(SCENARIO_OBJECTS)
	$(LINK_GC_TEST)

$(BUILD)/tests/gc/races-%: $(BUILD)/%/tests/gc/test_races.o $(SCENARIO_OBJECTS)
	$(LINK_GC_TEST)

$(BUILD)/tests/gc/gen-%: $(BUILD)/%/tests/gc/test_gen.o $(SCENARIO_OBJECTS)
	$(LINK_GC_TEST)

$(BUILD)/tests/gc/designs-%: $(BUILD)/%/tests/gc/test_designs.o $(SCENARIO_OBJECTS)
	$(LINK_GC_TEST)

$(BUILD)/tests/gc/realtime-%: $(BUILD)/%/tests/gc/test_realtime.o \
		$(BUILD)/%/tests/gc/simulated_clock.o $(SCENARIO_OBJECTS)
	$(LINK_GC_TEST)

$(BUILD)/tests/gc/pauses-%: $(BUILD)/%/tests/gc/test_rc_immix.o \
		$(BUILD)/%/tests/gc/simulated_clock.o $(SCENARIO_OBJECTS)
	$(LINK_GC_TEST)

$(BUILD)/tests/gc/workloads: \
		$(call family_objects,bump,tests/workloads/test_workloads.c $(WORKLOAD_SOURCES)) $(BUILD)/gc.a
	@mkdir -p $(@D)
	$(LINK) $^ -lcmocka -o $@

.PHONY: check-gc check-threads
check: check-gc
check-gc: $(GC_TESTS:%=check-gc-%)
check-gc-%: $(BUILD)/tests/gc/%
	@$<

# This one needs a build with ThreadSanitizer.
check-worker-%: $(BUILD)/workers/gcstress-worker-%
	@WORKER=$(abspath $<) bats tests/worker/threads.bats

# These build what a check runs, and run nothing.
build-gc-%: $(BUILD)/tests/gc/% ;
build-worker-%: $(BUILD)/workers/gcstress-worker-% ;

# The part of check-cli that has most for ThreadSanitizer to see.
check-threads: all
	GCSTRESS=$(abspath $(BUILD))/gcstress bats --filter 'three threads' tests/cli/workloads.bats

SOAK_SECONDS ?= 1200
.PHONY: soak
soak: all
	@tests/soak.sh $(BUILD)/gcstress $(SOAK_SECONDS)
