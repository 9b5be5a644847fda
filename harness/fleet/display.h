/* What the user sees of a running fleet: its members' news, and one progress bar for all. */
#pragma once

#include "harness/base/progress.h"

/* `members` are Member. */
void display_news(Progress *progress, const GPtrArray *members);
void display_progress(Progress *progress, const GPtrArray *members);
