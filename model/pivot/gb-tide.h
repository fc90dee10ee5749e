/* How much is outstanding over time, where each row adds its cell from its start to its end. */
#pragma once

#include "model/pivot/gb-measure.h"

typedef struct
{
  gint64 time_ns;
  GbInt128 level; /* from that time on */

  const gint64 *cells;
  guint64 *moments;
  guint32 *owners;
  gsize count;
  gsize next;
} GbTide;

/* @measure has starts and ends. If it counts, each row adds 1. A row of no length lasts one nanosecond. */
void gb_tide_init (GbTide *tide, const GbMeasure *measure, const guint32 *rows, guint32 n_rows);
void gb_tide_clear (GbTide *tide);
/* Moves to the next time at which a row starts or ends. */
gboolean gb_tide_next (GbTide *tide);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GbTide, gb_tide_clear)
