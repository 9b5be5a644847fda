# The JVM worker, and the Java twin of the workloads. Without a JDK of version 11 or later the twin
# is left out, and the worker skips its trials with that reason.

JAVAC ?= $(if $(JAVA_HOME),$(JAVA_HOME)/bin/)javac
JAR ?= $(if $(JAVA_HOME),$(JAVA_HOME)/bin/)jar
# Inline concatenation keeps the JVM from generating classes during a trial.
JAVAC_FLAGS := --release 11 -encoding UTF-8 -XDstringConcat=inline -Xlint:all,-options \
	$(if $(WERROR),-Werror)

TWIN_SOURCES := $(wildcard workloads/java/gcstress/*.java)
TWIN_JAR := $(BUILD)/workers/gcstress-twin.jar

.PHONY: jvm
all: jvm
jvm: $(BUILD)/workers/gcstress-worker-jvm $(TWIN_JAR)

# It is started for every run, so it loads only the libraries that it uses.
$(BUILD)/workers/gcstress-worker-jvm: $(call objects,$(wildcard harness/runtimes/jvm/worker/*.c \
		harness/runtimes/worker/*.c)) $(BUILD)/driver.a
	@mkdir -p $(@D)
	$(LINK) $^ -Wl,--as-needed $(DRIVER_LIBS) -o $@

$(TWIN_JAR): $(TWIN_SOURCES)
	@rm -rf $@ $(BUILD)/classes && mkdir -p $(@D) $(BUILD)/classes
	@if $(JAVAC) --release 11 -version >/dev/null 2>&1; then \
		echo '$(JAVAC) $(JAVAC_FLAGS) workloads/java/gcstress/*.java'; \
		$(JAVAC) $(JAVAC_FLAGS) -d $(BUILD)/classes $^ && \
		$(JAR) --create --no-compress --file $@ -C $(BUILD)/classes .; \
	else \
		echo 'No JDK 11 or later (package default-jdk-headless): the jvm-* collectors are skipped'; \
	fi
