#include "import/join/gb-join-private.h"

#include "model/base/gb-platform.h"
#include "model/base/gb-sort.h"
#include "model/table/gb-format.h"
#include "model/tables/gb-switch.h"
#include "model/tables/gb-table-system.h"
#include "model/trace/gb-log-facts.h"

gboolean
gb_join_part_has_cpu_time (const GbJoinPart *part)
{
  return gb_store_count_rows (part->store, "sample") > 0 ||
         gb_store_count_rows (part->store, GB_SWITCH_TABLE) > 0;
}

gboolean
gb_join_part_sees_all_cpus (const GbJoinPart *part)
{
  return gb_join_part_has_cpu_time (part) && part->info->recorder->watches_cpus && !part->info->is_partial &&
         gb_salvage_count (gb_trace_get_salvage (part->trace), GB_DEFECT_NOT_SYSTEM_WIDE) == 0;
}

void
gb_join_write_origins (const GbJoin *join, GbCellKind kind, const char *table)
{
  static const char *const columns[] = { "files", NULL };
  g_autoptr (GbChunkWriter) rows = gb_chunk_writer_new (join->builder->writer, table, columns);
  g_autoptr (GArray) files = g_array_new (FALSE, TRUE, sizeof (guint64));

  for (const GbJoinPart *part = join->parts; part < join->parts + join->n_parts; part++)
    for (guint i = 0; i < part->ids[kind]->len; i++)
      {
        const gint64 id = g_array_index (part->ids[kind], gint64, i);

        g_array_set_size (files, MAX (files->len, id + 1));
        g_array_index (files, guint64, id) |= G_GUINT64_CONSTANT (1) << part->index;
      }
  for (guint i = 0; i < files->len; i++)
    gb_chunk_writer_add (rows, &g_array_index (files, gint64, i), (GbRange){ 0 });
}

/* The recording as a whole is described as its most telling file is. */
static guint
rank_part (const GbJoinPart *part)
{
  return 8 * gb_join_part_sees_all_cpus (part) + 4 * gb_join_part_has_cpu_time (part) +
         2 * (part->info->recorder->has_events != FALSE) + (part->info->n_cpus > 0);
}

/* Of one computer, or with G_MAXUINT of all. */
static const GbJoinPart *
find_lead (const GbJoin *join, guint computer)
{
  const GbJoinPart *lead = NULL;

  for (const GbJoinPart *part = join->parts; part < join->parts + join->n_parts; part++)
    if ((computer == G_MAXUINT || part->computer == computer) &&
        (lead == NULL || rank_part (part) > rank_part (lead)))
      lead = part;
  return lead;
}

/* Whether it decides when the CPUs of its computer were recorded. A log that sampled a few threads for long
 * must not thin out the shares of a trace. */
static gboolean
measures_cpus (const GbJoin *join, const GbJoinPart *part)
{
  return !part->is_copy && gb_join_part_has_cpu_time (part) &&
         gb_join_part_sees_all_cpus (part) == gb_join_part_sees_all_cpus (find_lead (join, part->computer));
}

typedef struct
{
  const GbJoin *join;
  const GbJoinPart *part;
  guint32 first_cpu;
} GapCopying;

static void
add_gap (sqlite3_stmt *row, gpointer user_data)
{
  const GapCopying *copying = user_data;
  const GbGap gap = { copying->first_cpu + sqlite3_column_int (row, 0),
                      measures_cpus (copying->join, copying->part) ? sqlite3_column_int (row, 1)
                                                                   : GB_GAP_POSSIBLE,
                      gb_join_part_move (copying->part, (GbRange){ sqlite3_column_int64 (row, 2),
                                                                   sqlite3_column_int64 (row, 3) }) };

  g_array_append_val (copying->join->builder->gaps, gap);
}

static int
compare_starts (gconstpointer a, gconstpointer b)
{
  return GB_COMPARE (((const GbRange *) a)->start_ns, ((const GbRange *) b)->start_ns);
}

/* No CPU was recorded between the @spans of a computer's files. */
static void
add_pauses (const GbJoin *join, GArray *spans, guint32 first_cpu, guint32 n_cpus)
{
  g_autoptr (GArray) apart = g_array_new (FALSE, FALSE, sizeof (GbRange));

  g_array_sort (spans, compare_starts);
  for (guint i = 0; i < spans->len; i++)
    gb_ranges_append (apart, g_array_index (spans, GbRange, i));
  for (guint i = 1; i < apart->len; i++)
    for (guint32 cpu = first_cpu; cpu < first_cpu + n_cpus; cpu++)
      {
        const GbGap gap = { cpu,
                            GB_GAP_LOST,
                            { g_array_index (apart, GbRange, i - 1).end_ns,
                              g_array_index (apart, GbRange, i).start_ns } };

        g_array_append_val (join->builder->gaps, gap);
      }
}

/* A name is worth its room in the titles of processes only if they could be of another computer. A log with
 * no name does not change those of a trace. */
static gboolean
marks_titles (const GbJoin *join, guint index)
{
  const GbJoinComputer *computers = (gconstpointer) join->computers->data;
  gboolean has_processes = FALSE;

  for (const GbJoinPart *part = join->parts; part < join->parts + join->n_parts; part++)
    has_processes |= part->computer == index && part->processes->len > 0;

  for (const GbJoinPart *part = join->parts; part < join->parts + join->n_parts; part++)
    if (has_processes && part->computer != index && part->processes->len > 0 &&
        (gb_join_part_has_cpu_time (part) || computers[part->computer].is_named ||
         !gb_join_part_has_cpu_time (find_lead (join, index))))
      return TRUE;
  return FALSE;
}

/* The CPUs of all computers are numbered in one row for their gaps. It adds its own to @info. */
static gboolean
add_computer (const GbJoin *join, guint index, GbTraceInfo *info, GError **error)
{
  const GbJoinComputer *computer = &g_array_index (join->computers, GbJoinComputer, index);
  g_autoptr (GArray) spans = g_array_new (FALSE, FALSE, sizeof (GbRange));
  GbRange recorded = GB_EMPTY_HULL;
  guint32 n_cpus = 0;

  for (const GbJoinPart *part = join->parts; part < join->parts + join->n_parts; part++)
    {
      if (part->computer != index || part->is_copy)
        continue;
      if (!gb_store_select (part->store, "SELECT cpu, kind, start_ns, end_ns FROM gap", add_gap,
                            &(GapCopying){ join, part, info->n_cpus }, error))
        return FALSE;
      if (measures_cpus (join, part) || !gb_join_part_has_cpu_time (find_lead (join, index)))
        recorded = gb_range_hull (recorded, gb_join_part_move (part, part->info->recorded));
      if (!measures_cpus (join, part))
        continue;

      const GbRange span = gb_join_part_move (part, gb_trace_get_coverage (part->trace)->span);

      g_array_append_val (spans, span);
      n_cpus = MAX (n_cpus, MAX (part->info->n_cpus, 1));
    }
  add_pauses (join, spans, info->n_cpus, n_cpus);

  const GbStoreCell cells[] = { GB_STORE_TEXT (computer->name),
                                { computer->is_named },
                                { marks_titles (join, index) },
                                { info->n_cpus },
                                { n_cpus },
                                { find_lead (join, index)->info->is_partial },
                                { recorded.start_ns },
                                { recorded.end_ns } };

  gb_store_writer_insert (join->builder->writer, "computer", cells);
  info->n_cpus += n_cpus;
  if (n_cpus > 0 || !gb_join_part_has_cpu_time (find_lead (join, G_MAXUINT)))
    info->recorded = gb_range_hull (info->recorded, recorded);
  return TRUE;
}

static gboolean
lists_processes (const GbJoinPart *part)
{
  for (guint i = 0; i < part->processes->len; i++)
    if (g_array_index (part->processes, GbProcessRow, i).name != NULL &&
        g_array_index (part->processes, GbProcessRow, i).pid != 0)
      return gb_table_is_recorded (&gb_table_processes, part->trace);
  return FALSE;
}

static void
add_file (const GbJoin *join, const GbJoinPart *part, GbTraceInfo *info)
{
  const GbRange range = gb_join_part_move (part, part->info->full);
  g_autofree char *zone =
    gb_join_part_assumes (part, GB_DEFECT_ASSUMED_ZONE) ? gb_format_zone (part->utc_offset_s) : NULL;
  const GbStoreCell cells[] = {
    GB_STORE_TEXT (part->file->name),
    { part->computer },
    { part->alignment },
    { part->file->shift_ns },
    { range.start_ns },
    { range.end_ns },
    { (gint64) (part->is_copy ? part->info->n_events : part->n_left_out) },
    { part->offset_ns },
    { lists_processes (part) },
    { gb_join_part_assumes (part, GB_DEFECT_ASSUMED_YEAR) ? gb_trace_get_log_facts (part->trace)->year : 0 },
    GB_STORE_TEXT (zone != NULL ? zone : "")
  };

  gb_store_writer_insert (join->builder->writer, "joined_file", cells);
  info->full = gb_range_hull (info->full, range);
  info->simulated |= part->info->simulated;
  if (part->is_copy)
    return;
  info->n_events += part->info->n_events - part->n_repeated_events;
  info->lost_events += part->info->lost_events;
  info->lost_buffers += part->info->lost_buffers;
}

static gboolean
finish (const GbJoin *join, GError **error)
{
  const GbJoinPart *lead = find_lead (join, G_MAXUINT);
  g_autoptr (GString) names = g_string_new (NULL);
  GbTraceInfo info = *lead->info;

  info.n_events = info.n_cpus = info.lost_events = info.lost_buffers = 0;
  info.full = info.recorded = GB_EMPTY_HULL;
  info.start_unix_ns = join->zero->start_unix_ns;
  info.utc_offset_s = join->zero->utc_offset_s;
  info.has_uptime = FALSE;
  for (guint i = 0; i < join->computers->len; i++)
    {
      const GbJoinComputer *computer = &g_array_index (join->computers, GbJoinComputer, i);

      if (!add_computer (join, i, &info, error))
        return FALSE;
      if (computer->is_named)
        g_string_append (g_string_append (names, names->len > 0 ? ", " : ""), computer->name);
    }
  for (const GbJoinPart *part = join->parts; part < join->parts + join->n_parts; part++)
    add_file (join, part, &info);
  info.n_cpus = info.n_cpus > 0 ? info.n_cpus : lead->info->n_cpus;
  info.computer = names->len > 0 ? names->str : NULL;
  join->builder->format = lead->format;
  return gb_trace_builder_finish (join->builder, &info, error);
}

static void
take_format (sqlite3_stmt *row, gpointer format)
{
  *(const char **) format = g_intern_string (gb_store_cell_text (row, 0));
}

static gboolean
init_part (GbJoinPart *part, const GbSetFile *file, GbTrace *trace, GError **error)
{
  static const GbCellKind id_kinds[] = { GB_CELL_THREAD,  GB_CELL_PROCESS, GB_CELL_STACK,
                                         GB_CELL_ROUTINE, GB_CELL_SERVICE, GB_CELL_TEXT,
                                         GB_CELL_PATH,    GB_CELL_MODULE,  GB_CELL_EVENT_KIND };
  g_autoptr (GbFile) on_disk = file->within == NULL ? gb_file_open (file->path, NULL) : NULL;

  part->file = file;
  part->trace = trace;
  part->store = gb_trace_get_store (trace);
  part->info = gb_trace_get_info (trace);
  part->start_unix_ns = part->info->start_unix_ns;
  part->utc_offset_s = part->info->utc_offset_s;
  part->size_bytes = on_disk != NULL ? gb_file_get_size (on_disk) : 0;
  part->processes = g_array_new (FALSE, FALSE, sizeof (GbProcessRow));
  for (gsize i = 0; i < G_N_ELEMENTS (id_kinds); i++)
    part->ids[id_kinds[i]] = g_array_new (FALSE, FALSE, sizeof (gint64));
  return gb_store_select (part->store, "SELECT format FROM recording", take_format, &part->format, error);
}

static void
clear_join (GbJoin *join)
{
  for (GbJoinPart *part = join->parts; part < join->parts + join->n_parts; part++)
    {
      g_clear_pointer (&part->processes, g_array_unref);
      gb_id_map_clear (&part->pages);
      gb_id_map_clear (&part->repeats_by_kind);
      g_free (part->repeated_events);
      for (GbCellKind kind = 0; kind < GB_N_CELL_KINDS; kind++)
        g_clear_pointer (&part->ids[kind], g_array_unref);
    }
  gb_trace_builder_free (join->builder);
  g_free (join->parts);
  g_array_unref (join->computers);
  g_string_chunk_free (join->texts);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GbJoin, clear_join)

gboolean
gb_join (const GbFileSet *set, const GPtrArray *traces, GbStoreWriter *writer, const GbImportOptions *options,
         GError **error)
{
  g_auto (GbJoin)
    join = { gb_trace_builder_new (writer, NULL, options), g_new0 (GbJoinPart, traces->len), traces->len,
             g_array_new (FALSE, FALSE, sizeof (GbJoinComputer)), .texts = g_string_chunk_new (4096) };

  for (guint i = 0; i < traces->len; i++)
    {
      join.parts[i].index = i;
      if (!init_part (&join.parts[i], set->files->pdata[i], traces->pdata[i], error))
        return FALSE;
    }
  return gb_join_find_computers (&join, error) && gb_join_place (&join, set, error) &&
         gb_join_find_repeated_events (&join, error) && gb_join_add_code (&join, error) &&
         gb_join_add_owners (&join, error) && gb_join_add_lists (&join, error) &&
         gb_join_add_rows (&join, error) && finish (&join, error);
}
