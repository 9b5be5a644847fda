# Installing and packaging. The installed files find one another by relative paths, so the tree
# under PREFIX may be moved.

PREFIX ?= /usr/local
# A package names whoever made it.
MAINTAINER ?= $(shell id -un) <$(shell id -un)@$(shell uname -n)>
ROOT = $(DESTDIR)$(PREFIX)

# What collector.mk compiles again for an outside collector's fast paths.
KIT_SOURCES := $(WORKLOAD_SOURCES) $(wildcard workloads/*.h workloads/*/*.h) tests/seed.h \
	tests/gc/test_conformance.c $(wildcard $(addprefix tests/gc/,$(addsuffix .[ch],scenario \
	random_graph finalizers heap_ladder)))
OWN_FOLDERS := libexec/gcstress lib/gcstress include/gcstress share/doc/gcstress
OWN_FILES := bin/gcstress lib/libgcstress-gc.a lib/pkgconfig/gcstress-gc.pc share/man/man1/gcstress.1 \
	share/bash-completion/completions/gcstress

FILL = sed -e 's|@VERSION@|$(VERSION)|; s|@CFLAGS@|$(strip $(CFLAGS) $(SANITIZER))|' \
	-e 's|@WORKLOAD_CFLAGS@|$(WORKLOAD_CFLAGS)|'
# Copies files to a folder, with their paths.
copy_tree = mkdir -p "$(ROOT)/$(2)" && cp --parents $(1) "$(ROOT)/$(2)"

FAMILY_ARCHIVES = $(WORKER_FAMILIES:%=$(BUILD)/families/%.a)
all: $(BUILD)/gcstress.1 $(BUILD)/worker.a $(FAMILY_ARCHIVES)

# The man page is made of the driver's help, which a cross build can't run.
$(BUILD)/gcstress.1: packaging/manual.sh $(BUILD)/gcstress
	@rm -f $@
	@if $(BUILD)/gcstress --version >/dev/null 2>&1; then $^ >$@; \
	else echo '$(BUILD)/gcstress does not run on this machine, so it gets no man page'; fi

$(BUILD)/worker.a: $(WORKER_OBJECTS) $(call objects,$(wildcard platforms/probes/*.c))
	@rm -f $@
	$(AR) rcs $@ $^

# What workload.mk links with an outside workload, for each family.
$(BUILD)/families/%.a: $(addprefix $(BUILD)/%/,$(patsubst %.c,%.o,gc/family.c $(wildcard workloads/core/*.c)))
	@mkdir -p $(@D) && rm -f $@
	$(AR) rcs $@ $^

.PHONY: install uninstall dist deb check-installed
# It uninstalls first, since a worker that a later version no longer has would still be found.
install: all uninstall
	install -D -t "$(ROOT)/libexec/gcstress" $(BUILD)/gcstress
	install -D -t "$(ROOT)/libexec/gcstress/workers" $(BUILD)/workers/*
	cp -R results/reference/scores "$(ROOT)/libexec/gcstress"
	install -d "$(ROOT)/bin" "$(ROOT)/lib/pkgconfig"
	ln -s ../libexec/gcstress/gcstress "$(ROOT)/bin/gcstress"
	install -m 644 $(BUILD)/gc.a "$(ROOT)/lib/libgcstress-gc.a"
	install -m 644 -D -t "$(ROOT)/lib/gcstress" $(BUILD)/worker.a
	install -m 644 -D -t "$(ROOT)/lib/gcstress/families" $(FAMILY_ARCHIVES)
	[ ! -e $(BUILD)/gcstress.1 ] || install -m 644 -D -t "$(ROOT)/share/man/man1" $(BUILD)/gcstress.1
	install -m 644 -D packaging/completion.bash "$(ROOT)/share/bash-completion/completions/gcstress"
	$(FILL) packaging/gcstress-gc.pc >"$(ROOT)/lib/pkgconfig/gcstress-gc.pc"
	$(FILL) packaging/collector.mk >"$(ROOT)/lib/gcstress/collector.mk"
	$(FILL) packaging/workload.mk >"$(ROOT)/lib/gcstress/workload.mk"
	@$(call copy_tree,$(shell find gc -name '*.h'),include/gcstress)
	@$(call copy_tree,$(KIT_SOURCES),lib/gcstress)
	@$(call copy_tree,-R LICENSE *.md docs examples results/reference/traces \
		results/reference/README.md,share/doc/gcstress)
	cd "$(ROOT)" && chmod -R a+rX $(OWN_FOLDERS) $(filter %.pc,$(OWN_FILES))

uninstall:
	rm -rf $(foreach path,$(OWN_FOLDERS) $(OWN_FILES),"$(ROOT)/$(path)")

dist:
	@mkdir -p $(BUILD)
	git archive --prefix=gcstress-$(VERSION)/ --output=$(BUILD)/gcstress-$(VERSION).tar.gz HEAD

STAGE = $(BUILD)/package/debian/gcstress
deb:
	@scripts/install-packages.sh build package
	@rm -rf $(BUILD)/package
	@$(MAKE) $(AFRESH) install DESTDIR=$(STAGE) PREFIX=/usr
	@packaging/deb.sh $(STAGE) $(VERSION) '$(MAINTAINER)' $(BUILD)

# The package, unpacked, and the examples against it.
check-installed: all
	BUILD=$(BUILD) bats tests/installed
