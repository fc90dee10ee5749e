#include "model/analysis/machine/gb-facts.h"

#include <glib/gi18n.h>

#include "model/analysis/machine/gb-joined-text.h"
#include "model/base/gb-text.h"
#include "model/table/gb-format.h"
#include "model/tables/gb-table-system.h"
#include "model/trace/gb-log-facts.h"

#define HEADING_CHARACTERS 300

/* Takes @text, and skips the fact if there is none. */
static void
add (GStrvBuilder *facts, const char *label, char *text)
{
  if (!gb_text_is_empty (text))
    g_strv_builder_add_many (facts, label, text, NULL);
  g_free (text);
}

static char *
describe_range (GbRange range)
{
  g_autofree char *start = gb_format_real ((double) range.start_ns / GB_NS_PER_S, 3);
  g_autofree char *end = gb_format_real ((double) range.end_ns / GB_NS_PER_S, 3);

  return g_strdup_printf (_ ("%s s to %s s"), start, end);
}

static char *
shorten_heading (const char *heading)
{
  g_autofree char *start =
    g_utf8_substring (heading, 0, MIN (g_utf8_strlen (heading, -1), HEADING_CHARACTERS));
  GString *line = g_string_new (NULL);

  gb_text_append_as_line (line, start);
  return g_string_free (g_string_append (line, g_str_equal (start, heading) ? "" : "…"), FALSE);
}

static gboolean
may_have_more_cpus (const GbTrace *trace)
{
  return gb_trace_get_joined (trace) == NULL &&
         gb_salvage_count (gb_trace_get_salvage (trace), GB_DEFECT_ASSUMED_CPUS) > 0;
}

char *
gb_trace_describe_cpus (const GbTrace *trace)
{
  const guint32 count = gb_trace_get_info (trace)->n_cpus;

  if (count == 0)
    return NULL;
  return g_strdup_printf (may_have_more_cpus (trace) ? _ ("%u+ CPUs") : ngettext ("%u CPU", "%u CPUs", count),
                          count);
}

static void
add_system (GStrvBuilder *facts, const GbTrace *trace)
{
  const GbTraceInfo *info = gb_trace_get_info (trace);

  if (info->recorder->is_linux)
    add (facts, _ ("System"), g_strdup (info->session));
  else
    add (facts, _ ("Windows build"), info->os_build > 0 ? g_strdup_printf ("%u", info->os_build) : NULL);
  add (facts, _ ("Architecture"),
       info->architecture != NULL ? g_strdup (info->architecture)
                                  : g_strdup_printf (_ ("%u-bit"), info->pointer_size * 8));
  add (facts, _ ("CPUs"),
       info->n_cpus == 0            ? g_strdup (_ ("unknown"))
       : may_have_more_cpus (trace) ? g_strdup_printf (_ ("unknown; at least %u"), info->n_cpus)
       : info->cpu_mhz > 0          ? g_strdup_printf (_ ("%u at %u MHz"), info->n_cpus, info->cpu_mhz)
                                    : gb_format_count (info->n_cpus));
}

static void
read_count (sqlite3_stmt *row, gpointer count)
{
  *(guint32 *) count = sqlite3_column_int64 (row, 0);
}

/* A text log gives most processes only an id, and the table Processes leaves those out. */
static char *
describe_processes (const GbTrace *trace)
{
  const GbTraceInfo *info = gb_trace_get_info (trace);
  g_autofree char *all = gb_format_count (info->n_processes);
  guint32 n_named = info->n_processes;

  if (info->n_processes > 0 && !gb_table_is_recorded (&gb_table_processes, trace))
    return g_strdup_printf (_ ("%s, known only by the ids in events"), all);
  if (info->recorder->is_text_log)
    gb_store_select (gb_trace_get_store (trace),
                     "SELECT count(*) FROM process WHERE name NOTNULL AND pid <> 0", read_count, &n_named,
                     NULL);
  return n_named < info->n_processes
           ? g_strdup_printf (_ ("%s; the table lists the %u that the log names"), all, n_named)
           : g_steal_pointer (&all);
}

char **
gb_trace_list_facts (const GbTrace *trace)
{
  const GbTraceInfo *info = gb_trace_get_info (trace);
  g_autoptr (GStrvBuilder) facts = g_strv_builder_new ();
  const GArray *sources = gb_trace_get_salvage (trace)->sources;
  const char *heading = gb_trace_get_log_facts (trace)->heading;
  const GbJoined *joined = gb_trace_get_joined (trace);
  guint32 nanoseconds;
  g_autoptr (GDateTime) start = gb_trace_get_wall_time (trace, 0, &nanoseconds);

  add (facts, _ ("File"), g_filename_display_name (gb_trace_get_path (trace)));
  add (facts, _ ("Files"),
       sources->len > 1 ? g_strdup_printf (_ ("%u, as one timeline"), sources->len) : NULL);
  for (guint i = 0; joined != NULL && i < joined->files->len; i++)
    add (facts, gb_joined_get_file (joined, i)->name, gb_joined_describe_file (joined, i));
  add (facts, _ ("Origin"),
       g_strdup (info->simulated ? _ ("Simulated by Goldbar; not recorded on Windows") : NULL));
  add (facts, _ ("Recorded by"), g_strdup (info->recorder->name));
  add (facts, _ ("Computer"), g_strdup (info->computer));
  if (info->recorder->is_text_log)
    add (facts, _ ("Kind of log"), g_strdup (info->session));
  else
    add_system (facts, trace);
  add (facts, _ ("Heading"), heading != NULL ? shorten_heading (heading) : NULL);
  add (facts, _ ("Started"), start != NULL ? g_date_time_format (start, "%Y-%m-%d %H:%M:%S %:z") : NULL);
  add (facts, _ ("Recorded span"), describe_range (info->recorded));
  add (facts, _ ("Full range"), describe_range (info->full));
  add (facts, _ ("Events"), gb_format_count (info->n_events));
  if (info->recorder->counts_losses)
    {
      add (facts, _ ("Lost events"), gb_format_count (info->lost_events));
      add (facts, _ ("Lost buffers"), gb_format_count (info->lost_buffers));
    }
  add (facts, _ ("Processes"), describe_processes (trace));
  add (facts, _ ("Threads"), gb_format_count (info->n_threads));
  add (facts, _ ("Images"), info->recorder->is_text_log ? NULL : gb_format_count (info->n_images));
  return g_strv_builder_end (facts);
}
