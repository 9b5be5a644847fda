# make          build build/gcstress and its workers
# make bench    install what is missing, build, and run the quick suite
# make test     install what is missing, build, and run the tests
# make install  build, and install under PREFIX (/usr/local) and DESTDIR; make uninstall removes it
# make deb      build a Debian package; make dist, an archive of the source
# make lint     install what is missing, and check the layout, format and style
#
# BUILD=DIR builds elsewhere, WERROR=1 makes warnings errors, and SANITIZE=address,undefined or
# SANITIZE=thread instruments everything.

VERSION := 0.1.0
BUILD ?= build
CFLAGS ?= -O2 -g1

WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
	$(if $(WERROR),-Werror)
SANITIZER := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all)
# -iquote, not -I: <gc/gc.h> must stay Boehm's header.
LANGUAGE := -std=gnu11 -D_GNU_SOURCE -iquote . -pthread -DGCSTRESS_VERSION='"$(VERSION)"' \
	-DGCSTRESS_CFLAGS='"$(strip $(CFLAGS) $(SANITIZER))"'
COMPILE = $(CC) $(LANGUAGE) -fPIE $(CPPFLAGS) $(CFLAGS) $(SANITIZER) -MMD -MP
LINK = $(CC) -pthread -pie $(CFLAGS) $(SANITIZER) $(LDFLAGS)

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all bench test lint clean

include mk/driver.mk mk/workers.mk
include $(filter-out mk/driver.mk mk/workers.mk,$(sort $(wildcard mk/*.mk)))

all: driver

# A new make, since what is built depends on the packages. It takes every CPU unless told otherwise.
AFRESH = --silent --no-print-directory --output-sync=target \
	$(if $(filter -j%,$(MAKEFLAGS)),,--jobs=$(shell nproc))

bench:
	@scripts/install-packages.sh build run
	@echo "Building $(BUILD)/gcstress" >&2
	@$(MAKE) $(AFRESH) all
	@$(BUILD)/gcstress run quick

test:
	@scripts/install-packages.sh build run test
	@$(MAKE) $(AFRESH) check

lint:
	@scripts/install-packages.sh build test lint scripts
	@$(MAKE) $(AFRESH) check-style check-scripts

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD) -name sysroot -prune -o -type f -name '*.d' -print 2>/dev/null)
