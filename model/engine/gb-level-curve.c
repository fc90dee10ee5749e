#include "model/engine/gb-level-curve.h"

#include "model/base/gb-platform.h"
#include "model/base/gb-sort.h"

/* Keeps a moment positive. Its lowest bit marks a start. */
#define TIME_BIAS (4 * GB_TIME_LIMIT)

void
gb_level_curve_init (GbLevelCurve *curve, const GbMeasure *measure, const guint32 *rows, guint32 n_rows)
{
  *curve = (GbLevelCurve){ .cells = measure->aggregate != GB_AGGREGATE_COUNT ? measure->cells : NULL,
                           .moments = gb_platform_new_array ((gsize) 2 * n_rows, sizeof (guint64)),
                           .owners = gb_platform_new_array ((gsize) 2 * n_rows, sizeof (guint32)) };
  for (guint32 i = 0; i < n_rows; i++)
    {
      guint32 row = rows[i];

      if (curve->cells != NULL && (curve->cells[row] == GB_NULL || curve->cells[row] == 0))
        continue;
      curve->owners[curve->count] = curve->owners[curve->count + 1] = row;
      curve->moments[curve->count++] = ((guint64) measure->starts[row] + TIME_BIAS) * 2 + 1;
      curve->moments[curve->count++] =
        ((guint64) MAX (measure->ends[row], measure->starts[row] + 1) + TIME_BIAS) * 2;
    }
  gb_sort_by_key (curve->moments, curve->owners, curve->count);
}

void
gb_level_curve_clear (GbLevelCurve *curve)
{
  g_clear_pointer (&curve->moments, g_free);
  g_clear_pointer (&curve->owners, g_free);
}

gboolean
gb_level_curve_next (GbLevelCurve *curve)
{
  if (curve->next == curve->count)
    return FALSE;

  guint64 now = curve->moments[curve->next] >> 1;

  for (; curve->next < curve->count && curve->moments[curve->next] >> 1 == now; curve->next++)
    {
      GbInt128 amount = curve->cells != NULL ? curve->cells[curve->owners[curve->next]] : 1;

      curve->level += curve->moments[curve->next] & 1 ? amount : -amount;
    }
  curve->time_ns = (gint64) now - TIME_BIAS;
  return TRUE;
}
