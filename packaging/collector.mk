# Builds a collector of your own against an installed gcstress: see extending.md in its docs.
# Set NAME and SOURCES, put fast_paths.h beside them, and include this.

KIT := $(patsubst %/,%,$(dir $(lastword $(MAKEFILE_LIST))))
CFLAGS ?= @CFLAGS@
GC_LIBS := $(shell pkg-config --libs gcstress-gc)
COMPILE := $(CC) -std=gnu11 -D_GNU_SOURCE -fPIE -MMD -MP -iquote . -iquote $(KIT) \
	$(shell pkg-config --cflags gcstress-gc) $(CPPFLAGS) $(CFLAGS) @WORKLOAD_CFLAGS@ \
	-DGC_FAMILY_NAME='"$(NAME)"' -DGC_FAMILY='"fast_paths.h"'

kit_objects = $(patsubst $(KIT)/%.c,objects/kit/%.o,$(wildcard $(addprefix $(KIT)/,$(1))))
OWN_OBJECTS := $(SOURCES:%.c=objects/%.o) objects/kit/gc/family.o

.PHONY: all check clean
all: workers/gcstress-worker-$(NAME)

workers/gcstress-worker-$(NAME): $(OWN_OBJECTS) $(call kit_objects,workloads/*.c workloads/*/*.c)
	@mkdir -p $(@D)
	$(CC) -pie $(CFLAGS) $(LDFLAGS) $^ $(KIT)/worker.a $(GC_LIBS) -o $@

objects/conformance: $(OWN_OBJECTS) $(call kit_objects,tests/gc/*.c)
	$(CC) -pie $(CFLAGS) $(LDFLAGS) $^ $(GC_LIBS) -lcmocka -o $@

check: objects/conformance
	$<

objects/kit/%.o: $(KIT)/%.c
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

objects/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

clean:
	rm -rf objects workers/gcstress-worker-$(NAME)

-include $(shell find objects -name '*.d' 2>/dev/null)
