#include "model/pivot/gb-tide.h"

#include "model/base/gb-platform.h"
#include "model/base/gb-sort.h"

/* Keeps a moment positive. Its lowest bit marks a start. */
#define TIME_BIAS (4 * GB_TIME_LIMIT)

void
gb_tide_init (GbTide *tide, const GbMeasure *measure, const guint32 *rows, guint32 n_rows)
{
  *tide = (GbTide){ .cells = measure->aggregate != GB_AGGREGATE_COUNT ? measure->cells : NULL,
                    .moments = gb_platform_new_array ((gsize) 2 * n_rows, sizeof (guint64)),
                    .owners = gb_platform_new_array ((gsize) 2 * n_rows, sizeof (guint32)) };
  for (guint32 i = 0; i < n_rows; i++)
    {
      guint32 row = rows[i];

      if (tide->cells != NULL && (tide->cells[row] == GB_NULL || tide->cells[row] == 0))
        continue;
      tide->owners[tide->count] = tide->owners[tide->count + 1] = row;
      tide->moments[tide->count++] = ((guint64) measure->starts[row] + TIME_BIAS) * 2 + 1;
      tide->moments[tide->count++] =
        ((guint64) MAX (measure->ends[row], measure->starts[row] + 1) + TIME_BIAS) * 2;
    }
  gb_sort_by_key (tide->moments, tide->owners, tide->count);
}

void
gb_tide_clear (GbTide *tide)
{
  g_clear_pointer (&tide->moments, g_free);
  g_clear_pointer (&tide->owners, g_free);
}

gboolean
gb_tide_next (GbTide *tide)
{
  if (tide->next == tide->count)
    return FALSE;

  guint64 now = tide->moments[tide->next] >> 1;

  for (; tide->next < tide->count && tide->moments[tide->next] >> 1 == now; tide->next++)
    {
      GbInt128 amount = tide->cells != NULL ? tide->cells[tide->owners[tide->next]] : 1;

      tide->level += tide->moments[tide->next] & 1 ? amount : -amount;
    }
  tide->time_ns = (gint64) now - TIME_BIAS;
  return TRUE;
}
