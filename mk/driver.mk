# The driver: everything that may use GLib.

DRIVER_PACKAGES := gio-unix-2.0 jansson gsl hwloc
# The oldest GLib that is supported is RHEL 9's. The compiler warns of anything newer.
DRIVER_CFLAGS = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(DRIVER_PACKAGES))) \
	-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_68 -DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_68
DRIVER_LIBS = $(shell pkg-config --libs $(DRIVER_PACKAGES)) -lcsv -lpfm -lm
DRIVER_SOURCES := $(filter-out harness/main.c,$(wildcard harness/*.c harness/commands/*.c \
	harness/record/*.c harness/advice/*.c harness/fleet/*.c platforms/*.c platforms/probes/*.c \
	plots/*.c results/*.c results/import/*.c results/traces/*.c))

# Compiled into the driver, and looked up as /gcstress/PATH.
RESOURCES := $(sort $(wildcard harness/suites/*.ini harness/programs/* plots/gnuplot/*.gp plots/page/*))
RESOURCES += harness/fleet/start.sh

.PHONY: driver
driver: $(BUILD)/gcstress

$(BUILD)/libraries-found:
	@pkg-config --print-errors $(DRIVER_PACKAGES) || \
		{ echo "To install what the build needs: scripts/install-packages.sh build run" >&2; false; }
	@mkdir -p $(@D) && touch $@

$(BUILD)/obj/%.o: %.c | $(BUILD)/libraries-found
	@mkdir -p $(@D)
	$(COMPILE) $(WARNINGS) $(DRIVER_CFLAGS) -c $< -o $@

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

$(BUILD)/gcstress: $(call objects,harness/main.c) $(BUILD)/resources.o $(BUILD)/driver.a
	$(LINK) $^ $(DRIVER_LIBS) -o $@
