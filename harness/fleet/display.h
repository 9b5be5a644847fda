/* The display of a running fleet shows its members' messages and one progress bar for all. */
#pragma once

#include "harness/base/progress.h"

/* `members` is an array of Member. */
void display_news(Progress *progress, const GPtrArray *members);
void display_progress(Progress *progress, const GPtrArray *members);
