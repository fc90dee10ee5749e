#include "import/formats/etl/gb-etl-advice.h"

#include "model/table/gb-table.h"

#include "model/analysis/health/gb-health.h"
#include "model/table/gb-table-registry.h"
#include <glib/gi18n.h>

static const struct
{
  GbDefectKind kinds[7];
  guint n_kinds;
  const char *text;
} remedies[] = {
  { { GB_DEFECT_CUT_OFF, GB_DEFECT_BAD_ARCHIVE, GB_DEFECT_BAD_HEADER, GB_DEFECT_BAD_BUFFER,
      GB_DEFECT_BAD_COMPRESSION, GB_DEFECT_BAD_RECORD, GB_DEFECT_MISSING_BUFFERS },
    7,
    GB_ADVICE_CHECK_COPY },
  { { GB_DEFECT_LOST_EVENTS, GB_DEFECT_LOST_BUFFERS, GB_DEFECT_BUFFER_REPORTS_LOSS },
    3,
    N_ ("Events came faster than the disk took them. Record fewer profiles, for a shorter time, and to a "
        "fast disk that the problem does not involve.") },
  { { GB_DEFECT_UNKNOWN_COMPRESSION }, 1, N_ ("Save the recording without -compress, and zip it instead.") },
  { { GB_DEFECT_NOT_CLOSED }, 1, N_ ("Stop the recording before you copy its file.") },
  { { GB_DEFECT_RAGGED_START },
    1,
    N_ ("Memory mode keeps only the last part of a recording; -filemode keeps all of it.") },
};

static gboolean
has_any (const GbHealth *health, guint remedy)
{
  for (guint i = 0; i < remedies[remedy].n_kinds; i++)
    if (gb_salvage_count (gb_trace_get_salvage (health->trace), remedies[remedy].kinds[i]) > 0)
      return TRUE;
  return FALSE;
}

/* The profiles that give the tables which this trace has, and CPU for samples, waits and their stacks. */
static char *
make_start_command (const GbHealth *health)
{
  static const char prefix[] = "wpr -start ";
  const GbSalvage *salvage = gb_trace_get_salvage (health->trace);
  GString *command = g_string_new ("wpr -start CPU ");

  for (const GbTable *const *table = gb_tables_list (); *table != NULL; table++)
    {
      const char *own = (*table)->record_command;
      const char *profile = own != NULL && g_str_has_prefix (own, prefix) ? own + strlen (prefix) : "";
      g_autofree char *option = g_strconcat ("-start ", profile, " ", NULL);

      /* Skip profiles that need a file or an extra step, and GeneralProfile, whose kernel events CPU has
       * too. */
      if (*profile != '\0' && strpbrk (profile, " .") == NULL && !g_str_equal (profile, "GeneralProfile") &&
          strstr (command->str, option) == NULL && gb_table_is_recorded (*table, health->trace))
        g_string_append (command, option);
    }
  g_string_append (command, "-filemode");
  if (gb_salvage_count (salvage, GB_DEFECT_LOST_EVENTS) + gb_salvage_count (salvage, GB_DEFECT_LOST_BUFFERS) >
      0)
    g_string_append (command, " -recordtempto D:\\Temp");
  return g_string_free (command, FALSE);
}

const char *
gb_etl_get_command (const GbTable *table)
{
  return table->record_command;
}

char *
gb_etl_explain_absence (const GbTable *table)
{
  if (table->record_command == NULL)
    return NULL;
  return g_strdup_printf (_ ("%s was not recorded in this trace. To record it, run “%s”, then “%s”."),
                          table->name, table->record_command,
                          g_str_has_prefix (table->record_command, "xperf") ? "xperf -d trace.etl"
                                                                            : "wpr -stop trace.etl");
}

void
gb_etl_advise (GbHealth *health)
{
  const GbSalvage *salvage = gb_trace_get_salvage (health->trace);
  gboolean can_compress = gb_salvage_count (salvage, GB_DEFECT_UNKNOWN_COMPRESSION) == 0;

  for (guint i = 0; i < G_N_ELEMENTS (remedies); i++)
    if (has_any (health, i))
      g_ptr_array_add (health->advice, _ (remedies[i].text));
  if (!health->is_merged)
    g_ptr_array_add (health->advice, _ ("“wpr -stop” merges the trace. To merge this one, run “wpr -merge "
                                        "trace.etl merged.etl” on the machine that recorded it."));
  if (health->is_idle)
    g_ptr_array_add (health->advice, _ ("Start recording just before the problem, and stop just after it."));
  if (health->advice->len == 0 && health->verdict == GB_VERDICT_FIT)
    return;
  g_ptr_array_add (health->advice, _ (GB_ADVICE_RECORD_AGAIN));
  g_ptr_array_add (health->commands, make_start_command (health));
  g_ptr_array_add (health->commands,
                   g_strconcat ("wpr -stop trace.etl", can_compress ? " -compress" : "", NULL));
}
