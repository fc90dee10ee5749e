/* How much is outstanding over time, where each row adds its cell from its start to its end. */
#pragma once

#include "model/engine/gb-measure.h"

typedef struct
{
  gint64 time_ns;
  GbInt128 level; /* from that time on */

  const GbTimedCell *cells;
  guint64 *moments;
  guint32 *owners;
  gsize count;
  gsize next;
} GbLevelCurve;

/* Of those of @cells that @places names. One of no length lasts one nanosecond. */
void gb_level_curve_init (GbLevelCurve *curve, const GbTimedCell *cells, const guint32 *places,
                          guint32 count);
void gb_level_curve_clear (GbLevelCurve *curve);
/* Moves to the next time at which a row starts or ends. */
gboolean gb_level_curve_next (GbLevelCurve *curve);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GbLevelCurve, gb_level_curve_clear)
