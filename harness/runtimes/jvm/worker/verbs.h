/* The answers that need a JVM. */
#pragma once

#include "harness/runtimes/jvm/worker/order.h"

_Noreturn void answer_check(const Order *order);
_Noreturn void answer_weigh(const Order *order);
_Noreturn void answer_run(const Order *order);
