# The driver: everything that may use GLib.

DRIVER_PACKAGES := gio-unix-2.0 jansson gsl hwloc libarchive
# The oldest GLib that is supported is RHEL 9's. The compiler warns of anything newer.
DRIVER_CFLAGS = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(DRIVER_PACKAGES))) \
	-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_68 -DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_68
DRIVER_LIBS = $(shell pkg-config --libs $(DRIVER_PACKAGES)) -lcsv -lpfm -lm
# The workers have makefiles of their own.
DRIVER_SOURCES := $(filter-out harness/commands/main.c,$(sort $(shell \
	find harness platforms plots results \( -name worker -o -name turn_clock -o -name node_log \) -prune -o -name '*.c' -print)))

# Compiled into the driver, and looked up as /gcstress/PATH.
RESOURCES := $(sort $(wildcard harness/request/suites/*.ini harness/record/programs/* \
	plots/draw/scripts/*.gp plots/report/page/*)) harness/fleet/start.sh

.PHONY: driver
driver: $(BUILD)/gcstress

$(BUILD)/libraries-found:
	@pkg-config --print-errors $(DRIVER_PACKAGES) || \
		{ echo "To install what the build needs: scripts/install-packages.sh build run" >&2; false; }
	@mkdir -p $(@D) && touch $@

$(BUILD)/obj/%.o: %.c | $(BUILD)/libraries-found
	@mkdir -p $(@D)
	$(COMPILE) $(WARNINGS) $(DRIVER_CFLAGS) -c $< -o $@

# Builds that only look for faults compile the driver sooner with DRIVER_OPTIMIZE=-O0.
$(call objects,$(DRIVER_SOURCES)): DRIVER_CFLAGS += $(DRIVER_OPTIMIZE)

$(BUILD)/resources.c: $(RESOURCES) | $(BUILD)/libraries-found
	@mkdir -p $(@D)
	@printf '<gresources><gresource prefix="/gcstress">%s</gresource></gresources>\n' \
		'$(foreach file,$(RESOURCES),<file>$(file)</file>)' >$(BUILD)/resources.xml
	glib-compile-resources --generate-source --c-name gcstress --target=$@ $(BUILD)/resources.xml

$(BUILD)/resources.o: $(BUILD)/resources.c
	$(COMPILE) $(DRIVER_CFLAGS) -c $< -o $@

$(BUILD)/driver.a: $(call objects,$(DRIVER_SOURCES))
	@rm -f $@
	$(AR) rcs $@ $^

$(BUILD)/gcstress: $(call objects,harness/commands/main.c) $(BUILD)/resources.o $(BUILD)/driver.a
	$(LINK) $^ $(DRIVER_LIBS) -o $@

# What the probes measure must not depend on how gcstress was built.
$(BUILD)/obj/platforms/hardware/loops.o: DRIVER_CFLAGS += -O2 -fno-sanitize=all

# `compare --reference` finds the stored scores beside the driver.
SCORES := $(patsubst results/reference/%,$(BUILD)/%,$(wildcard results/reference/scores/*/*/*))
driver: $(SCORES)
$(BUILD)/scores/%: results/reference/scores/%
	@install -D -m 644 $< $@
