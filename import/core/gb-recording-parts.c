#include "import/core/gb-recording-parts.h"

#include <glib/gi18n.h>

#include "model/base/gb-error.h"
#include "model/base/gb-sort.h"
#include "model/table/gb-format.h"

/* A session that starts a new file goes on at once. A rundown is a session of its own, and may come later. */
#define MOST_PAUSE_NS (2 * GB_NS_PER_S)
#define MOST_RUNDOWN_PAUSE_NS (60 * GB_NS_PER_S)
/* Consecutive files may overlap a little, as the CPUs do not change files at the same moment. */
#define LEAST_OVERLAP_DIVISOR 4

static int
compare_starts (gconstpointer a, gconstpointer b)
{
  return GB_COMPARE (((const GbRecordingPart *) a)->range.start_ns,
                     ((const GbRecordingPart *) b)->range.start_ns);
}

/* Takes ownership of @cause. */
static gboolean
refuse (char *cause, GError **error)
{
  /* Translators: %s says that two files overlap or lie apart */
  g_set_error (error, GB_ERROR, GB_ERROR_NOT_A_TRACE,
               _ ("%s. Open each file by itself, or give --together to add them up all the same"), cause);
  g_free (cause);
  return FALSE;
}

static gboolean
would_count_twice (const GbRecordingPart *a, const GbRecordingPart *b)
{
  return (a->holdings & b->holdings) != 0 &&
         gb_range_length (gb_range_intersect (a->busy, b->busy)) >
           MIN (gb_range_length (a->busy), gb_range_length (b->busy)) / LEAST_OVERLAP_DIVISOR;
}

gboolean
gb_recording_parts_check (GArray *parts, GError **error)
{
  if (parts->len == 0)
    return TRUE;
  g_array_sort (parts, compare_starts);

  const GbRecordingPart *all = (gconstpointer) parts->data;

  for (const GbRecordingPart *part = all, *latest = all; part < all + parts->len; part++)
    {
      const gint64 pause_ns = part->range.start_ns - latest->range.end_ns;
      const char *twin = part->copy_of;
      gboolean is_new_kind = TRUE;

      for (const GbRecordingPart *earlier = all; earlier < part; earlier++)
        {
          twin = would_count_twice (earlier, part) ? earlier->name : twin;
          is_new_kind &=
            (earlier->holdings & part->holdings) == 0 && g_strcmp0 (earlier->session, part->session) != 0;
        }
      if (twin != NULL)
        return refuse (
          g_strdup_printf (
            _ ("%s and %s hold the same kind of events for the same time, which would count twice"), twin,
            part->name),
          error);
      if (pause_ns > (is_new_kind ? MOST_RUNDOWN_PAUSE_NS : MOST_PAUSE_NS))
        {
          g_autofree char *pause = gb_format_duration (pause_ns);

          return refuse (g_strdup_printf (_ ("%s and %s are separate recordings, %s apart"), latest->name,
                                          part->name, pause),
                         error);
        }
      latest = part->range.end_ns > latest->range.end_ns ? part : latest;
    }
  return TRUE;
}
