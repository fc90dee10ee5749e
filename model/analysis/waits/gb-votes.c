#include "model/analysis/waits/gb-votes.h"

#include "model/base/gb-hash.h"
#include "model/trace/gb-trace.h"

void
gb_votes_add (GbVotes *votes, guint64 group, guint32 name)
{
  const guint32 count = ++*gb_id_map_slot (&votes->counts, gb_hash (&group, sizeof group, name));
  guint32 *most = gb_id_map_slot (&votes->most, group);

  if (count <= *most)
    return;
  *most = count;
  *gb_id_map_slot (&votes->winners, group) = name + 1;
}

gint64
gb_votes_get_winner (const GbVotes *votes, guint64 group)
{
  const guint32 winner = gb_id_map_get (&votes->winners, group);

  return winner != 0 ? (gint64) winner - 1 : GB_NULL;
}

void
gb_votes_clear (GbVotes *votes)
{
  gb_id_map_clear (&votes->counts);
  gb_id_map_clear (&votes->most);
  gb_id_map_clear (&votes->winners);
}
