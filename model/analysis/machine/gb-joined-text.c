#include "model/analysis/machine/gb-joined-text.h"

#include <glib/gi18n.h>

#include "model/table/gb-format.h"

char *
gb_shift_format (gint64 shift_ns)
{
  GString *text = g_string_new (NULL);

  g_string_printf (text, "%c%" G_GINT64_FORMAT ".%09" G_GINT64_FORMAT, shift_ns < 0 ? '-' : '+',
                   ABS (shift_ns) / GB_NS_PER_S, ABS (shift_ns) % GB_NS_PER_S);
  while (text->str[text->len - 1] == '0')
    g_string_truncate (text, text->len - 1);
  g_string_truncate (text, text->len - (text->str[text->len - 1] == '.'));
  return g_string_free (g_string_append_c (text, 's'), FALSE);
}

char *
gb_joined_describe_file (const GbJoined *joined, guint file)
{
  static const char *const alignments[GB_N_ALIGNMENTS] = {
    [GB_ALIGNMENT_FIRST] = N_ ("sets time zero"),
    [GB_ALIGNMENT_COUNTER] = N_ ("by the shared counter"),
    [GB_ALIGNMENT_WALL_CLOCK] = N_ ("by the wall clock"),
    [GB_ALIGNMENT_UPTIME] = N_ ("by the time since boot"),
    [GB_ALIGNMENT_START] = N_ ("from the start, as it has no wall clock"),
    [GB_ALIGNMENT_MATCH] = N_ ("by a matched event"),
  };
  const GbJoinedFile *own = gb_joined_get_file (joined, file);
  const GbComputer *computer = gb_joined_get_computer (joined, file);
  g_autofree char *start = gb_format_real ((double) own->range.start_ns / GB_NS_PER_S, 3);
  g_autofree char *end = gb_format_real ((double) own->range.end_ns / GB_NS_PER_S, 3);
  g_autofree char *shift = gb_shift_format (own->shift_ns);
  GString *text = g_string_new (computer->name);

  g_string_append_printf (g_string_append (text, "; "), _ ("%s s to %s s"), start, end);
  g_string_append_printf (text, "; %s",
                          own->alignment == GB_ALIGNMENT_MATCH && own->shift_ns == 0
                            ? _ ("from the start of another file")
                            : _ (alignments[own->alignment]));
  if (*own->assumed_zone != '\0')
    g_string_append_printf (g_string_append (text, ", "), _ ("taken to be in %s"), own->assumed_zone);
  if (own->shift_ns != 0 && own->alignment != GB_ALIGNMENT_MATCH)
    g_string_append_printf (g_string_append (text, "; "), _ ("shifted by %s"), shift);
  return g_string_free (text, FALSE);
}

char **
gb_joined_list_notes (const GbTrace *trace)
{
  const GbJoined *joined = gb_trace_get_joined (trace);
  GPtrArray *notes = g_ptr_array_new ();

  for (guint i = 0; joined != NULL && i < joined->files->len; i++)
    {
      const GbJoinedFile *file = gb_joined_get_file (joined, i);
      g_autofree char *count = gb_format_count (file->n_left_out);

      if (file->alignment == GB_ALIGNMENT_START && file->shift_ns == 0)
        g_ptr_array_add (
          notes, g_strdup_printf (_ ("%s has no wall clock, so it is taken to start with the first file. "
                                     "Shift it, or match one of its events, to put it in its place."),
                                  file->name));
      if (file->alignment == GB_ALIGNMENT_UPTIME && file->shift_ns == 0)
        g_ptr_array_add (notes, g_strdup_printf (_ ("%s has no wall clock, so it is aligned by the time "
                                                    "since boot. That holds only if it is of the same boot."),
                                                 file->name));
      if (file->n_left_out > 0)
        g_ptr_array_add (notes, g_strdup_printf (_ ("%s repeats what another file has of the same computer "
                                                    "and time, so that counts once. Rows left out: %s."),
                                                 file->name, count));
    }
  g_ptr_array_add (notes, NULL);
  return (char **) g_ptr_array_free (notes, FALSE);
}
