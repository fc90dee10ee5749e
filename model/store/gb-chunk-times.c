#include "model/store/gb-chunk-times.h"

#include "model/base/gb-simd.h"

/* From the least of @lows to the most of @highs. */
GB_SIMD static GbRange
find_bounds (const gint64 *lows, const gint64 *highs, guint32 n_rows)
{
  gint64 least = GB_TIME_LIMIT;
  gint64 most = -GB_TIME_LIMIT;

  for (guint32 i = 0; i < n_rows; i++)
    {
      least = MIN (least, lows[i]);
      most = MAX (most, highs[i]);
    }
  return (GbRange){ least, most };
}

GB_SIMD static guint32
count_outside (GbRange core, const gint64 *starts, const gint64 *ends, guint32 n_rows)
{
  gint64 count = 0;

  for (guint32 i = 0; i < n_rows; i++)
    count += (starts[i] < core.start_ns) | (ends[i] > core.end_ns);
  return count;
}

GbChunk
gb_chunk_measure (const gint64 *starts, const gint64 *ends, guint32 n_rows, gint64 *long_places)
{
  const GbRange extent = find_bounds (starts, ends, n_rows);
  /* Rows come about in the order of their starts or of their ends, so every one of them touches this. */
  const GbRange inner =
    gb_range_intersect (find_bounds (ends, starts, n_rows), (GbRange){ -GB_TIME_LIMIT, GB_TIME_LIMIT });
  GbChunk chunk = { 0, n_rows, extent, extent };

  /* The core is that time with a margin, which doubles until few rows are left outside. */
  for (gint64 margin = gb_range_length (inner) / 4; margin > 0 && margin < GB_TIME_LIMIT; margin *= 2)
    {
      const GbRange core =
        gb_range_intersect (extent, (GbRange){ inner.start_ns - margin, inner.end_ns + margin });

      if (count_outside (core, starts, ends, n_rows) > n_rows / (GB_CHUNK_ROWS / GB_MOST_LONG_ROWS))
        continue;
      for (guint32 i = 0; !gb_range_equal (core, extent) && i < n_rows; i++)
        if (starts[i] < core.start_ns || ends[i] > core.end_ns)
          long_places[chunk.n_long++] = i;
      chunk.core = core;
      break;
    }
  return chunk;
}
