/* Conformance scenarios for finalizers. */
#pragma once

#include "tests/gc/scenario.h"

scenario finalizers_see_each_dead_object_once_and_whole, finalizable_garbage_does_not_fill_the_heap;
