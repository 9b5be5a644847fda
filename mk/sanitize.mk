# The tests under AddressSanitizer and UBSan, and the threaded ones under ThreadSanitizer.
#
# make sanitize        all of them
# make sanitize-quick  what CI has time for: the driver, and the collectors with most barriers and threads

UNDER_ASAN = $(MAKE) $(AFRESH) CFLAGS="-O1 -g1" SANITIZE=address,undefined BUILD=$(BUILD)/asan
UNDER_TSAN = $(MAKE) $(AFRESH) CFLAGS="-O1 -g1" SANITIZE=thread BUILD=$(BUILD)/tsan

.PHONY: sanitize sanitize-quick
sanitize:
	+@$(UNDER_ASAN) check
	+@$(UNDER_TSAN) check-threads check-gc

sanitize-quick:
	+@$(UNDER_ASAN) WORKER_FAMILIES="generational bump sizeclass malloc" check-unit \
		$(addprefix check-cli-,fleet-usage import run-faults run-plan run-usage) \
		$(addprefix check-gc-,conformance-generational conformance-trapping gen-generational \
		designs-counting designs-ranked realtime-arraylets workloads)
	+@$(UNDER_TSAN) $(addprefix check-gc-,conformance-generational conformance-snapshot \
		conformance-arraylets realtime-arraylets)
