#include "import/formats/etl/trackers/gb-disk-queue.h"

#include "model/base/gb-sort.h"

static guint32
subtract (guint32 whole, guint32 part)
{
  return whole - MIN (whole, part);
}

GbOverlaps *
gb_disk_queue_count (const GbRange *requests, guint32 count)
{
  GbOverlaps *overlaps = g_new (GbOverlaps, count);
  g_autofree guint64 *keys = g_new (guint64, count);
  g_autofree gint64 *starts = g_new (gint64, count);
  g_autofree gint64 *ends = g_new (gint64, count);
  g_autofree guint32 *by_start = g_new (guint32, count);
  g_autofree guint32 *ranks = g_new0 (guint32, count);
  /* A Fenwick tree of the completed requests, by the rank of their start. */
  g_autofree guint32 *completed = g_new0 (guint32, (gsize) count + 1);

  for (guint32 i = 0; i < count; i++)
    {
      keys[i] = gb_sort_key_signed (requests[i].start_ns);
      ends[i] = requests[i].end_ns;
      by_start[i] = i;
    }
  gb_sort_by_key (keys, by_start, count);
  for (guint32 rank = 0; rank < count; rank++)
    {
      ranks[by_start[rank]] = rank;
      starts[rank] = requests[by_start[rank]].start_ns;
    }
  for (guint32 i = 0; i < count; i++)
    {
      guint32 n_wholly_earlier = 0; /* in both start and end */

      for (guint32 at = ranks[i]; at > 0; at &= at - 1)
        n_wholly_earlier += completed[at];
      for (guint64 at = ranks[i] + 1; at <= count; at += at & -at)
        completed[at]++;

      guint32 n_inside = i - n_wholly_earlier;
      guint32 n_begun_during =
        subtract (gb_sort_count_below (starts, count, requests[i].end_ns), ranks[i] + 1);

      overlaps[i] =
        (GbOverlaps){ subtract (n_wholly_earlier, gb_sort_count_below (ends, i, requests[i].start_ns + 1)),
                      ranks[i] - n_wholly_earlier, n_inside, subtract (n_begun_during, n_inside) };
    }
  return overlaps;
}
