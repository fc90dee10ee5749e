/* Finds the commonest name in each of many groups. A zeroed GbVotes is empty. */
#pragma once

#include "model/base/gb-id-map.h"

typedef struct
{
  GbIdMap counts; /* by a hash of group and name */
  GbIdMap most;
  GbIdMap winners; /* 1 + the name */
} GbVotes;

void gb_votes_add (GbVotes *votes, guint64 group, guint32 name);
/* GB_NULL if @group has no votes. */
gint64 gb_votes_get_winner (const GbVotes *votes, guint64 group);
void gb_votes_clear (GbVotes *votes);
