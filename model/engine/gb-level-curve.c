#include "model/engine/gb-level-curve.h"

#include "model/base/gb-platform.h"
#include "model/base/gb-sort.h"

/* Keeps a moment positive. Its lowest bit marks a start. */
#define TIME_BIAS (4 * GB_TIME_LIMIT)

void
gb_level_curve_init (GbLevelCurve *curve, const GbTimedCell *cells, const guint32 *places, guint32 count)
{
  *curve = (GbLevelCurve){ .cells = cells,
                           .moments = gb_platform_new_array ((gsize) 2 * count, sizeof (guint64)),
                           .owners = gb_platform_new_array ((gsize) 2 * count, sizeof (guint32)) };
  for (guint32 i = 0; i < count; i++)
    {
      const GbTimedCell *cell = &cells[places[i]];

      if (cell->cell == GB_NULL || cell->cell == 0)
        continue;
      curve->owners[curve->count] = curve->owners[curve->count + 1] = places[i];
      curve->moments[curve->count++] = ((guint64) cell->span.start_ns + TIME_BIAS) * 2 + 1;
      curve->moments[curve->count++] =
        ((guint64) MAX (cell->span.end_ns, cell->span.start_ns + 1) + TIME_BIAS) * 2;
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
      GbInt128 amount = curve->cells[curve->owners[curve->next]].cell;

      curve->level += curve->moments[curve->next] & 1 ? amount : -amount;
    }
  curve->time_ns = (gint64) now - TIME_BIAS;
  return TRUE;
}
