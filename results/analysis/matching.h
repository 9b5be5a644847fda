/* Pairs the configurations of two folders by what was requested. */
#pragma once

#include "results/analysis/comparison.h"

/* Adds to the comparison's `matches`, of which it sets only the title and the two configurations,
 * and to its `unmatched`. */
void matching_pair(Comparison *comparison, const Folder *reference, const Folder *other);
