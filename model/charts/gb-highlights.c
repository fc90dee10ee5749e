#include "model/charts/gb-highlights.h"

#include "model/engine/gb-pass.h"
#include "model/pivot/gb-activity.h"

typedef struct
{
  GbRange range;
  guint n_buckets;
  gint64 *changes; /* in the number of rows, at each bucket */
} Marking;

static gboolean
mark_block (const GbBlock *block, gpointer user_data)
{
  const Marking *marking = user_data;

  for (guint32 i = 0; i < block->n_rows; i++)
    {
      const gint64 start_ns = block->cells[0][i];
      const gint64 end_ns = MAX (block->cells[1][i], start_ns);

      if (start_ns == GB_NULL || !gb_range_touches (marking->range, start_ns, end_ns))
        continue;
      marking->changes[gb_range_find_bucket (marking->range, marking->n_buckets, start_ns)]++;
      marking->changes[gb_range_find_bucket (marking->range, marking->n_buckets, end_ns) + 1]--;
    }
  return TRUE;
}

GBytes *
gb_highlights_find (const GbSlice *view, const char *parameters, const GArray *rules, guint n_buckets,
                    GCancellable *cancellable, GError **error)
{
  g_autofree int *colors = g_new (int, n_buckets);

  for (guint i = 0; i < n_buckets; i++)
    colors[i] = GB_COLOR_OFF;
  for (guint index = rules->len; index-- > 0;)
    {
      const GbColorRule *rule = &g_array_index (rules, GbColorRule, index);
      const GbColumn *const columns[] = { rule->span.start, rule->span.end };
      g_autofree gint64 *changes = g_new0 (gint64, n_buckets + 1);
      g_autoptr (GbSlice) slice =
        gb_slice_new (view->trace, view->table, view->range, (GbFilter){ rule->query, TRUE, parameters },
                      cancellable, error);
      gint64 n_rows = 0;

      if (slice == NULL ||
          !gb_pass_read (&(GbPass){ slice, .cancellable = cancellable }, columns, G_N_ELEMENTS (columns),
                         mark_block, &(Marking){ view->range, n_buckets, changes }, error))
        return NULL;
      for (guint i = 0; i < n_buckets; i++)
        {
          n_rows += changes[i];
          colors[i] = n_rows > 0 ? rule->color : colors[i];
        }
    }
  return g_bytes_new_take (g_steal_pointer (&colors), n_buckets * sizeof (int));
}
