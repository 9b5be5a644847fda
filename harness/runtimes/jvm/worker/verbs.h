/* The answers that need a JVM. */
#pragma once

#include "harness/runtimes/jvm/worker/request.h"

_Noreturn void answer_check(const JvmRequest *request);
_Noreturn void answer_weigh(const JvmRequest *request);
_Noreturn void answer_run(const JvmRequest *request);
