# Benchmarks of gcstress itself, which docs/performance.md describes. Each bench/NAME.c may use all
# of the driver's code. bench/controls/ holds what trials are measured against.

CONTROLS := $(BUILD)/bench/controls
BENCH_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard bench/*.c)) \
	$(addprefix $(CONTROLS)/,gcstress-worker-floor gcstress-worker-controls plain \
		counting_malloc.so slowed_malloc.so bursts serial-share unrecorded-generational unrecorded-untallied) \
	$(addprefix $(CONTROLS)/allocate-,$(filter generational bump sizeclass counting pooled malloc \
		boehm,$(FAMILIES)))

$(BUILD)/bench/%: $(BUILD)/obj/bench/%.o $(BUILD)/tests/unit-helpers.a $(BUILD)/resources.o \
		$(BUILD)/driver.a
	@mkdir -p $(@D)
	$(LINK) $^ $(DRIVER_LIBS) -o $@

$(foreach family,floor untallied,$(eval $(call family_rules,$(family),bench/controls)))

$(CONTROLS)/gcstress-worker-floor: $(BUILD)/gc.a $(BUILD)/probes.a $(WORKER_OBJECTS) \
		$(call family_objects,floor,$(WORKLOAD_SOURCES) bench/controls/floor.c)
	$(LINK_WORKER)

$(CONTROLS)/gcstress-worker-controls: bench/controls/worker.sh
	install -D $< $@

$(CONTROLS)/plain: $(call family_objects,untallied,bench/controls/plain.c workloads/core/text.c)
	$(LINK_WORKER)

$(CONTROLS)/unrecorded-generational $(CONTROLS)/unrecorded-untallied: $(CONTROLS)/unrecorded-%: \
		$(addprefix $(BUILD)/%/,$(WORKLOAD_SOURCES:.c=.o) bench/controls/unrecorded.o) \
		$(BUILD)/obj/harness/worker/request.o $(BUILD)/gc.a $(BUILD)/probes.a
	$(LINK_WORKER)

WRAPPED := gc_world_stop gc_world_restart gc_world_run gc_world_run_parts \
	gc_heap_restart_statistics trial_answer
$(CONTROLS)/serial-share: $(call family_objects,generational,$(WORKLOAD_SOURCES) \
		bench/controls/serial_share.c) $(WORKER_OBJECTS) $(BUILD)/gc.a $(BUILD)/probes.a
	$(LINK_WORKER) $(WRAPPED:%=-Wl,--wrap=%)

$(CONTROLS)/allocate-%: $(BUILD)/%/bench/controls/allocate.o $(BUILD)/%/gc/family.o $(BUILD)/gc.a
	$(LINK_WORKER)

$(CONTROLS)/bursts: bench/controls/bursts.c
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(CFLAGS) $(WARNINGS) $< -lm -o $@

$(CONTROLS)/%.so: bench/controls/%.c
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(CFLAGS) $(WARNINGS) -shared -fPIC $< -o $@

BENCHMARKS := $(addprefix bench-,apps pauses serial speed realtime overhead instructions replay advice \
	growth turns commands)
.PHONY: bench-programs $(BENCHMARKS)
bench-programs: $(BENCH_PROGRAMS)

.PHONY: bench-diagnosis
bench-diagnosis: driver
	@scripts/install-packages.sh test java
	@rm -rf $(BUILD)/planted && bench/diagnosis/run.sh $(BUILD) $(BUILD)/planted $(PLANTED_JAVA)

$(BENCHMARKS):
	@scripts/install-packages.sh build run test $(if $(filter %instructions,$@),callgrind) \
		$(if $(filter %replay %advice,$@),java programs) $(if $(filter %growth %commands,$@),time) \
		$(if $(filter %commands,$@),commands hyperfine)
	@$(MAKE) $(AFRESH) all bench-programs
	@bench/$(@:bench-%=%).sh $(BUILD)
