# Fuzzing of the log importer with libFuzzer, ASan and UBSan. The seeds are tests/fixtures/logs/.
#
# make fuzz         runs for FUZZ_SECONDS, and keeps its corpus for the next time
# make fuzz-quick   a short run from a fixed seed

FUZZ_SECONDS ?= 600
FUZZ_SEED ?= 1
FUZZ_BUILD = $(BUILD)/fuzz
FUZZ_FLAGS = -max_len=8192 -timeout=10 -dict=tests/fuzz/import.dict -artifact_prefix=$(FUZZ_BUILD)/
FUZZ_SOURCES := tests/fuzz/import.c $(wildcard $(addprefix results/,$(addsuffix /*.c,base events folder import import/*)))

.PHONY: fuzz fuzz-quick fuzzer
fuzz: fuzzer
	@mkdir -p $(FUZZ_BUILD)/corpus
	$(FUZZ_BUILD)/fuzz-import $(FUZZ_FLAGS) -max_total_time=$(FUZZ_SECONDS) \
		$(FUZZ_BUILD)/corpus tests/fixtures/logs

fuzz-quick: fuzzer
	@rm -rf $(FUZZ_BUILD)/quick && mkdir $(FUZZ_BUILD)/quick
	$(FUZZ_BUILD)/fuzz-import $(FUZZ_FLAGS) -seed=$(FUZZ_SEED) -runs=8000 \
		$(FUZZ_BUILD)/quick tests/fixtures/logs 2>$(FUZZ_BUILD)/quick.log || \
		{ tail -n 80 $(FUZZ_BUILD)/quick.log; exit 1; }
	@tail -n 1 $(FUZZ_BUILD)/quick.log

fuzzer:
	@$(MAKE) CC=clang CFLAGS="-O1 -g" SANITIZE=address,undefined,fuzzer-no-link \
		BUILD=$(FUZZ_BUILD) $(FUZZ_BUILD)/fuzz-import

$(BUILD)/fuzz-import: $(call objects,$(FUZZ_SOURCES))
	$(LINK) -fsanitize=fuzzer $^ $(DRIVER_LIBS) -o $@
