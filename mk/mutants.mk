# Whether the tests catch races that are planted on purpose. It takes minutes, so CI leaves it out.
#
# make check-mutants                 every patch in tests/mutants
# make check-mutants MUTANTS="NAME"  only these

MUTANTS := $(basename $(notdir $(wildcard tests/mutants/*.patch)))

.PHONY: check-mutants
check-mutants:
	@PLAIN_CHECKS="$(GC_TESTS:%=check-gc-%)" TSAN_CHECKS="$(QUICK_TSAN_CHECKS)" \
		tests/mutants/run.sh $(BUILD)/mutants $(MUTANTS:%=tests/mutants/%.patch)
