/* Two fetches of one log overlap. They are known by having the very same pauses. */
#pragma once

#include "results/import/parsing/piece.h"

/* Returns whether the tail starts with pauses that the head has too, and agrees with it for as long
 * as both go on. */
bool overlap_exists(const Piece *head, const Piece *tail);
/* Returns whether two pieces that overlap have just the same pauses. */
bool overlap_is_whole(const Piece *head, const Piece *tail);

/* Removes from the two pieces the second copy of all that they share. Returns false if the tail has
 * nothing new, and then leaves the head whole. */
bool overlap_remove(Piece *head, Piece *tail);
