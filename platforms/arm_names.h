/* An Arm CPU has no name of its own, but numbers for its implementer and its part. */
#pragma once

/* The numbers are as /proc/cpuinfo has them, such as "0x41" and "0xd0c". Free it with g_free. */
char *arm_cpu_name(const char *implementer, const char *part);
