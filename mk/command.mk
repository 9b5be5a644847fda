# The worker that measures users' own commands, and the library that it preloads into Node.

COMMAND_WORKER_SOURCES := $(wildcard harness/runtimes/command/worker/*.c harness/runtimes/worker/*.c)

all: $(BUILD)/workers/gcstress-worker-command $(BUILD)/workers/gcstress-node-log.so

$(BUILD)/workers/gcstress-worker-command: $(call objects,$(COMMAND_WORKER_SOURCES)) $(BUILD)/driver.a
	@mkdir -p $(@D)
	$(LINK) $^ -Wl,--as-needed $(DRIVER_LIBS) -o $@

$(BUILD)/workers/gcstress-node-log.so: $(wildcard platforms/node_log/*)
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(CPPFLAGS) $(CFLAGS) $(WARNINGS) -shared -fPIC $(LDFLAGS) $(filter %.c,$^) -ldl -o $@

all: $(BUILD)/workers/gcstress-trace-gc.cjs
$(BUILD)/workers/gcstress-trace-gc.cjs: platforms/node_log/trace-gc.cjs
	@install -D -m 644 $< $@
