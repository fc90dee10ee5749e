/* What links rows and time: when the selected rows were active, and which rows were active in the selected
 * time. */
#pragma once

#include "model/pivot/gb-selection.h"

/* Immutable and reference-counted. */
typedef struct
{
  GbRange range;
  guint32 n_rows; /* of the table, under the selected lines */
  GbRange extent; /* of those rows */
  guint n_buckets;
  guint8 active[];
} GbActivity;

GbActivity *gb_activity_new (const GbOutline *outline, const GbSelection *selection, guint n_buckets,
                             GCancellable *cancellable, GError **error);
/* Of the rows that @pass visits. */
GbActivity *gb_activity_new_of_pass (const GbPass *pass, GbSpan span, guint n_buckets, GError **error);
GbActivity *gb_activity_ref (GbActivity *activity);
void gb_activity_unref (GbActivity *activity);

/* One byte for each entry of @outline: whether any of its rows touches @range. If @values, which may be NULL,
 * selects by a column, only those rows count. */
GBytes *gb_activity_find_entries (const GbOutline *outline, GbRange range, const GbSelection *values,
                                  GCancellable *cancellable, GError **error);

/* Which of @n_buckets equal parts of @range holds @time_ns; the nearest if none does. */
static inline guint
gb_range_find_bucket (GbRange range, guint n_buckets, gint64 time_ns)
{
  double position =
    (double) (time_ns - range.start_ns) * n_buckets / (double) MAX (gb_range_length (range), 1);

  return (guint) CLAMP (position, 0, n_buckets - 1);
}
