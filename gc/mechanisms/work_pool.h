/* Work stealing with private stacks: an idle thread posts a request, a busy one answers by putting
 * out half of its stack, and thieves take half of what is out. The owner pays for no fence. */
#pragma once

#include "gc/collector.h"

/* An idle thread calls this. It returns true if there is work to take, or else requests some. */
bool gc_pool_ask(gc_mutator *self);
/* Gives work away, if anyone has asked for it. */
void gc_pool_offer(gc_mutator *self);
/* Moves work to the thread's stack. Returns false if there was none. */
bool gc_pool_take(gc_mutator *self);
