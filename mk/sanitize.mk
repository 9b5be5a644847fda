# The tests under AddressSanitizer and UBSan, and the threaded ones under ThreadSanitizer.
#
# make sanitize        all of them
# make sanitize-quick  what CI has time for: the driver, and the collectors with most barriers and threads

# The clock of --turns is preloaded ahead of the sanitizer's library, and replaces no allocation.
UNDER_ASAN = ASAN_OPTIONS="$$ASAN_OPTIONS verify_asan_link_order=0" \
	$(MAKE) $(AFRESH) CFLAGS="-O1 -g1" DRIVER_OPTIMIZE=-O0 SANITIZE=address,undefined BUILD=$(BUILD)/asan
# A report must end its process, since it changes only an exit status that would otherwise be 0.
UNDER_TSAN = TSAN_OPTIONS="$$TSAN_OPTIONS halt_on_error=1" \
	$(MAKE) $(AFRESH) CFLAGS="-O1 -g1" DRIVER_OPTIMIZE=-O0 SANITIZE=thread BUILD=$(BUILD)/tsan

TSAN_WORKER_CHECKS := $(addprefix check-worker-,bump sizeclass generational snapshot ranked \
	counting rc_immix arraylets trapping)
QUICK_TSAN_CHECKS := $(RACE_FAMILIES:%=check-gc-races-%) $(addprefix check-gc-, \
	conformance-generational conformance-snapshot conformance-rc_immix conformance-arraylets \
	realtime-arraylets) \
	$(TSAN_WORKER_CHECKS)

.PHONY: sanitize sanitize-quick under-tsan
sanitize:
	+@$(UNDER_ASAN) check
	+@$(UNDER_TSAN) check-threads check-gc $(TSAN_WORKER_CHECKS)

sanitize-quick:
	+@$(UNDER_ASAN) WORKER_FAMILIES="generational bump sizeclass malloc" check-unit \
		$(addprefix check-cli-,fleet-usage import run-faults run-plan run-usage) \
		$(addprefix check-gc-,conformance-generational conformance-trapping gen-generational \
		designs-counting designs-ranked pauses-rc_immix realtime-arraylets workloads)
	+@$(UNDER_TSAN) $(QUICK_TSAN_CHECKS)

under-tsan:
	+@$(UNDER_TSAN) $(GOALS)
