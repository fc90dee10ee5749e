#include "model/pivot/gb-activity.h"

#include "model/base/gb-platform.h"

typedef struct
{
  const GbPivot *pivot;
  const gint64 *starts;
  const gint64 *ends;
  GbActivity *activity;
  gint64
    *changes; /* in the number of active rows, at each bucket: a long row costs no more than a short one */
} Marker;

static void
mark_line (const GbLine *line, gpointer user_data)
{
  Marker *marker = user_data;
  GbActivity *activity = marker->activity;
  const guint32 *rows = line->is_row ? &line->row : marker->pivot->rows + line->node->first;
  guint32 n_rows = line->is_row ? 1 : line->node->n_rows;

  activity->n_rows += n_rows;
  for (guint32 i = 0; i < n_rows; i++)
    {
      gint64 start_ns = marker->starts[rows[i]];
      gint64 end_ns = marker->ends[rows[i]];

      marker->changes[gb_range_find_bucket (activity->range, activity->n_buckets, start_ns)]++;
      marker->changes[gb_range_find_bucket (activity->range, activity->n_buckets, end_ns) + 1]--;
      activity->extent =
        (GbRange){ MIN (activity->extent.start_ns, start_ns), MAX (activity->extent.end_ns, end_ns) };
    }
}

GbActivity *
gb_activity_new (const GbOutline *outline, const GbSelection *selection, const gint64 *starts,
                 const gint64 *ends, guint n_buckets)
{
  GbActivity *activity = g_atomic_rc_box_alloc0 (sizeof (GbActivity) + n_buckets);
  g_autofree gint64 *changes = g_new0 (gint64, n_buckets + 1);
  Marker marker = { outline->pivot, starts, ends, activity, changes };
  gint64 n_active = 0;

  activity->range = outline->pivot->slice->range;
  activity->extent = (GbRange){ GB_TIME_LIMIT, -GB_TIME_LIMIT };
  activity->n_buckets = n_buckets;
  gb_selection_foreach_outermost (selection, outline, mark_line, &marker);
  for (guint i = 0; i < n_buckets; i++)
    {
      n_active += changes[i];
      activity->active[i] = n_active > 0;
    }
  return activity;
}

GbActivity *
gb_activity_ref (GbActivity *activity)
{
  return g_atomic_rc_box_acquire (activity);
}

void
gb_activity_unref (GbActivity *activity)
{
  g_atomic_rc_box_release (activity);
}

GBytes *
gb_activity_find_entries (const GbOutline *outline, const gint64 *starts, const gint64 *ends, GbRange range)
{
  guint8 *active = g_malloc0 (outline->n_entries + 1);

  /* Backwards, so that children answer for an open parent and no row is read twice. */
  for (guint32 i = outline->n_entries; i-- > 0;)
    {
      const GbEntry *entry = &outline->entries[i];
      const guint32 *rows = outline->pivot->rows + entry->node->first;

      if (!entry->is_open || entry->node->holds_rows)
        for (guint32 row = 0; row < entry->node->n_rows && !active[i]; row++)
          active[i] = gb_range_touches (range, starts[rows[row]], ends[rows[row]]);
      if (active[i] && entry->parent != GB_NO_LINE)
        active[entry->parent] = TRUE;
    }
  return g_bytes_new_take (active, outline->n_entries);
}
