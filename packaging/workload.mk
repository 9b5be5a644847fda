# Builds a workload of your own against an installed gcstress: see extending.md in its docs.
# Set SOURCES, and include this. The sources are compiled once for each family of fast paths.

KIT := $(patsubst %/,%,$(dir $(lastword $(MAKEFILE_LIST))))
CFLAGS ?= @CFLAGS@
GC_LIBS := $(shell pkg-config --libs gcstress-gc)
# -iquote, not -I: <gc/gc.h> must stay Boehm's header.
COMPILE := $(CC) -std=gnu11 -D_GNU_SOURCE -fPIE -MMD -MP -iquote . -iquote $(KIT) \
	$(patsubst -I%,-iquote %,$(shell pkg-config --cflags gcstress-gc)) $(CPPFLAGS) $(CFLAGS) @WORKLOAD_CFLAGS@

FAMILIES := $(filter-out $(if $(shell pkg-config --exists bdw-gc && echo yes),,boehm), \
	$(patsubst $(KIT)/families/%.a,%,$(wildcard $(KIT)/families/*.a)))
LIBS_boehm := -lgc

.PHONY: all clean
all: $(FAMILIES:%=workers/gcstress-worker-%)

# NAME-pretenuring has the header of NAME.
define family_rules
objects/$(1)/%.o: %.c
	@mkdir -p $$(@D)
	$$(COMPILE) -DGC_FAMILY='"gc/families/$(1:%-pretenuring=%).h"' \
		$(if $(filter %-pretenuring,$(1)),-DGC_PRETENURING) -c $$< -o $$@

workers/gcstress-worker-$(1): $(SOURCES:%.c=objects/$(1)/%.o)
	@mkdir -p $$(@D)
	$$(CC) -pie $$(CFLAGS) $$(LDFLAGS) $$^ $(KIT)/worker.a $(KIT)/families/$(1).a $(GC_LIBS) \
		$(LIBS_$(1)) $$(LDLIBS) -o $$@
endef
$(foreach family,$(FAMILIES),$(eval $(call family_rules,$(family))))

clean:
	rm -rf objects $(FAMILIES:%=workers/gcstress-worker-%)

-include $(shell find objects -name '*.d' 2>/dev/null)
