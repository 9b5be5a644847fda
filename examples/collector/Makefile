# make builds workers/gcstress-worker-gaps, and make check runs the conformance suite on it.
NAME := gaps
SOURCES := gaps.c
include $(shell pkg-config --variable=collector_mk gcstress-gc)
