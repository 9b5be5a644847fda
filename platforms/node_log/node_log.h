/* How a worker drives the library of this folder. */
#pragma once

#define NODE_LOG_LIBRARY "gcstress-node-log.so"
/* This variable names the folder in which each Node process writes gc-PID.log. */
#define NODE_LOG_VARIABLE "GCSTRESS_NODE_LOG"
