#include "model/pivot/gb-activity.h"

typedef struct
{
  GbActivity *activity;
  gint64
    *changes; /* in the number of active rows, at each bucket: a long row costs no more than a short one */
} Marker;

static gboolean
mark_block (const GbBlock *block, gpointer user_data)
{
  const Marker *marker = user_data;
  GbActivity *activity = marker->activity;
  const GbRange range = activity->range;
  const guint n_buckets = activity->n_buckets;
  GbRange extent = activity->extent;

  for (guint32 i = 0; i < block->n_rows; i++)
    {
      const gint64 start_ns = block->cells[0][i];
      const gint64 end_ns = block->cells[1][i];

      marker->changes[gb_range_find_bucket (range, n_buckets, start_ns)]++;
      marker->changes[gb_range_find_bucket (range, n_buckets, end_ns) + 1]--;
      extent = (GbRange){ MIN (extent.start_ns, start_ns), MAX (extent.end_ns, end_ns) };
    }
  activity->n_rows += block->n_rows;
  activity->extent = extent;
  return TRUE;
}

static Marker
begin_marking (GbRange range, guint n_buckets)
{
  GbActivity *activity = g_atomic_rc_box_alloc0 (sizeof (GbActivity) + n_buckets);

  activity->range = range;
  activity->extent = (GbRange){ GB_TIME_LIMIT, -GB_TIME_LIMIT };
  activity->n_buckets = n_buckets;
  return (Marker){ activity, g_new0 (gint64, n_buckets + 1) };
}

static GbActivity *
end_marking (Marker *marker, gboolean is_read)
{
  gint64 n_active = 0;

  for (guint i = 0; i < marker->activity->n_buckets; i++)
    {
      n_active += marker->changes[i];
      marker->activity->active[i] = n_active > 0;
    }
  g_free (marker->changes);
  if (!is_read)
    g_clear_pointer (&marker->activity, gb_activity_unref);
  return marker->activity;
}

GbActivity *
gb_activity_new (const GbOutline *outline, const GbSelection *selection, guint n_buckets,
                 GCancellable *cancellable, GError **error)
{
  const GbSpan span = selection->column != NULL
                        ? gb_table_get_span (outline->pivot->slice->table, selection->column)
                        : outline->pivot->span;
  Marker marker = begin_marking (outline->pivot->slice->range, n_buckets);

  return end_marking (&marker, gb_selection_read (selection, outline,
                                                  (const GbColumn *const[]){ span.start, span.end }, 2,
                                                  mark_block, &marker, cancellable, error));
}

GbActivity *
gb_activity_new_of_pass (const GbPass *pass, GbSpan span, guint n_buckets, GError **error)
{
  Marker marker = begin_marking (pass->slice->range, n_buckets);

  return end_marking (&marker, gb_pass_read (pass, (const GbColumn *const[]){ span.start, span.end }, 2,
                                             mark_block, &marker, error));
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

typedef struct
{
  GbRange range;
  guint8 *active;
} Finder;

static gboolean
find_in_block (const GbBlock *block, gpointer user_data)
{
  const Finder finder = *(const Finder *) user_data;

  for (guint32 i = 0; i < block->n_rows; i++)
    if (gb_range_touches (finder.range, block->cells[0][i], block->cells[1][i]))
      finder.active[block->labels[i] - 1] = TRUE;
  return TRUE;
}

GBytes *
gb_activity_find_entries (const GbOutline *outline, GbRange range, const GbSelection *values,
                          GCancellable *cancellable, GError **error)
{
  const GbColumn *const columns[] = { outline->pivot->span.start, outline->pivot->span.end };
  g_autofree guint8 *active = g_malloc0 (outline->n_entries + 1);
  g_auto (GbLabels) labels = { 0 };
  const GbValueLabeler by_value = gb_selection_label_values (values, &labels.labeler);
  const GbLabeler *labeler = values != NULL && values->column != NULL ? &by_value.labeler : &labels.labeler;

  gb_labels_init (&labels, outline->pivot->groups);
  for (guint32 i = 0; i < outline->n_entries; i++)
    if (!outline->entries[i].is_open || outline->entries[i].node->holds_rows)
      gb_node_label_rows (outline->entries[i].node, &labels, i + 1);
  if (outline->n_entries > 0 &&
      !gb_pass_read (&(GbPass){ outline->pivot->slice, labeler, &range, cancellable }, columns,
                     G_N_ELEMENTS (columns), find_in_block, &(Finder){ range, active }, error))
    return NULL;
  /* Children answer for an open parent. */
  for (guint32 i = outline->n_entries; i-- > 0;)
    if (active[i] && outline->entries[i].parent != GB_NO_LINE)
      active[outline->entries[i].parent] = TRUE;
  return g_bytes_new_take (g_steal_pointer (&active), outline->n_entries);
}
