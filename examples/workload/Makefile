# make builds workers/, in which every C collector and malloc runs the workload.
SOURCES := documents.c
include $(shell pkg-config --variable=workload_mk gcstress-gc)
