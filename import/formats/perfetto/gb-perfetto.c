/* Perfetto traces, of Android, Linux and Chrome. gb-perfetto-import.h describes the two steps. */
#include <glib/gi18n.h>

#include "import/core/gb-trace-format.h"
#include "import/formats/perfetto/gb-perfetto-import.h"
#include "import/formats/perfetto/gb-record-merger.h"
#include "model/analysis/health/gb-health.h"
#include "model/base/gb-error.h"
#include "model/base/gb-parallel.h"

#define READING_SHARE 0.15
#define APPLYING_SHARE 0.55
/* At most one record in so many is a stray one. */
#define STRAY_SHARE 1000
#define PREFETCH_BYTES 1024
#define SWITCH_COMMAND "perfetto -o trace.pftrace -t 10s -b 64mb sched/sched_switch sched/sched_waking"

static void
apply_record (GbPerfettoImport *import, const GbSortedRecord *record)
{
  const gint64 time_ns = MAX (record->time_ns - import->time.start_ns, 0);

  if (record->type <= GB_QUEUED_LOSS)
    gb_perfetto_apply_ftrace (import, record, time_ns);
  else if (record->type == GB_QUEUED_TRACK_EVENT)
    gb_perfetto_apply_track_event (import, record, time_ns);
  else if (record->type == GB_QUEUED_SAMPLE)
    gb_perfetto_apply_sample (import, record, time_ns);
  else
    gb_perfetto_apply_other (import, record, time_ns);
}

/* Chrome reports some slices that began long before it recorded. The recorded span starts after the first few
 * records, if the silence that follows them is longer than all the rest. */
static void
skip_strays (GbPerfettoImport *import, gint64 before_ns, gint64 time_ns)
{
  if (time_ns < import->time.end_ns && time_ns - before_ns > import->time.end_ns - time_ns)
    import->strays_end_ns = time_ns - import->time.start_ns;
}

static gboolean
apply_records (GbPerfettoImport *import, const GbFile *file, GError **error)
{
  const GbImportOptions *options = import->builder->options;
  g_autoptr (GbRecordMerger) merger = gb_record_merger_new (import->queue, file, import->thread_names);
  const guint64 most_strays = import->n_records / STRAY_SHARE;
  gint64 before_ns = import->time.start_ns;
  const guint8 *block;
  guint64 count = 0;

  for (gsize size; (size = gb_record_merger_next (merger, &block)) > 0;)
    {
      for (gsize offset = 0; offset < size; count++)
        {
          const GbSortedRecord *record = (gconstpointer) (block + offset);

          __builtin_prefetch (block + MIN (offset + PREFETCH_BYTES, size));
          if (count <= most_strays && record->time_ns > before_ns)
            {
              skip_strays (import, before_ns, record->time_ns);
              before_ns = record->time_ns;
            }
          apply_record (import, record);
          offset += gb_sorted_record_measure (record);
        }
      if (g_cancellable_set_error_if_cancelled (options->cancellable, error))
        return FALSE;
      gb_import_report_progress (
        options, READING_SHARE + APPLYING_SHARE * MIN ((double) count / (double) import->n_records, 1));
    }
  import->n_records = count;
  return gb_record_merger_check (merger, error);
}

typedef struct
{
  GbLinuxSwitches *switches;
  gint64 end_ns;
  GError *error;
} Scheduling;

static void
write_switches (gpointer data)
{
  Scheduling *scheduling = data;

  gb_linux_switches_finish (scheduling->switches, scheduling->end_ns, &scheduling->error);
}

/* The switches are about half of the work, and share nothing that changes with the rest. */
static gboolean
write_tables (GbPerfettoImport *import, gint64 cpu_end_ns, gint64 end_ns, GError **error)
{
  Scheduling scheduling = { import->switches, cpu_end_ns };
  GbSubtask *job = gb_subtask_start (write_switches, &scheduling);
  const gboolean is_written = gb_event_writer_finish (import->events, 0, error) &&
                              gb_slice_writer_finish (import->slices, error) &&
                              gb_counter_writer_finish (import->counters, end_ns, error) &&
                              gb_log_writer_finish (import->logs, NULL, NULL, error);

  gb_subtask_finish (&job);
  if (scheduling.error == NULL)
    return is_written;
  g_propagate_error (is_written ? error : NULL, scheduling.error);
  return FALSE;
}

static gboolean
finish (GbPerfettoImport *import, GError **error)
{
  GbTraceBuilder *builder = import->builder;
  const gint64 end_ns = gb_range_length (import->time);
  const gint64 all_cpus_ns = gb_perfetto_finish_ftrace (import);
  const GbRange cpu_time = import->cpu_time.end_ns > import->cpu_time.start_ns
                             ? import->cpu_time
                             : (GbRange){ import->strays_end_ns, end_ns };
  const gint64 uptime_ns =
    gb_perfetto_clocks_read (import->clocks, GB_PERFETTO_CLOCK_MONOTONIC, import->time.start_ns);
  const GbTraceInfo info = {
    .n_events = import->n_records - import->n_polls + import->n_polled_values,
    .n_cpus = import->n_cpus,
    .pointer_size = import->architecture == NULL || strstr (import->architecture, "64") != NULL ? 8 : 4,
    .start_unix_ns =
      gb_perfetto_clocks_read (import->clocks, GB_PERFETTO_CLOCK_REALTIME, import->time.start_ns),
    .has_uptime = uptime_ns != GB_NULL,
    .uptime_ns = uptime_ns != GB_NULL ? uptime_ns : 0,
    .utc_offset_s = import->utc_offset_s,
    .full = { 0, end_ns },
    .recorded = { all_cpus_ns < cpu_time.end_ns ? MAX (cpu_time.start_ns, all_cpus_ns) : cpu_time.start_ns,
                  cpu_time.end_ns },
    .clock = gb_perfetto_clocks_get_name (import->clocks),
    .session = import->system != NULL ? import->system : "",
    .computer = import->computer,
    .architecture = import->architecture,
  };

  gb_defect_counts_add_unplaced (builder->defect_counts, GB_DEFECT_RAGGED_START, import->was_overwritten);
  gb_defect_counts_add_unplaced (builder->defect_counts, GB_DEFECT_UNRELATED_CLOCK,
                                 gb_perfetto_clocks_count_unrelated (import->clocks));
  gb_defect_counts_add_unplaced (builder->defect_counts, GB_DEFECT_ASSUMED_CPUS,
                                 import->n_cpus > 0 && !import->tells_cpus);
  gb_defect_counts_add_unplaced (builder->defect_counts, GB_DEFECT_NO_PROCESS_TREE,
                                 import->cpu_time.end_ns > import->cpu_time.start_ns &&
                                   !import->has_process_tree);
  gb_perfetto_finish_tracks (import, end_ns);
  gb_perfetto_finish_samples (import);
  gb_linux_tasks_finish (import->tasks);
  return write_tables (import, cpu_time.end_ns, end_ns, error) &&
         gb_trace_builder_finish (builder, &info, error);
}

static gboolean
read_trace (const GPtrArray *inputs, GbTraceBuilder *builder, GError **error)
{
  const GbFile *file = ((const GbInput *) inputs->pdata[0])->file;
  g_autoptr (GbPerfettoImport) import = gb_perfetto_import_new (builder);

  if (!gb_perfetto_read_file (import, file, READING_SHARE, error))
    return FALSE;
  if (import->time.end_ns == GB_NULL)
    {
      g_set_error_literal (
        error, GB_ERROR, GB_ERROR_NOT_A_TRACE,
        _ ("this Perfetto trace has no event that can be read. Check the data sources of its configuration"));
      return FALSE;
    }
  return apply_records (import, file, error) && finish (import, error);
}

static const char *
get_command (const GbTable *table)
{
  return g_strcmp0 (table->stored, GB_SWITCH_TABLE) == 0 ? SWITCH_COMMAND : NULL;
}

static char *
explain_absence (const GbTable *table)
{
  const char *source = get_command (table) != NULL                    ? "linux.ftrace"
                       : table == &gb_table_sampled                   ? "linux.perf"
                       : g_strcmp0 (table->stored, GB_LOG_TABLE) == 0 ? "android.log"
                                                                      : NULL;

  return source != NULL ? g_strdup_printf (_ ("%s was not recorded in this trace. To record it, add the data "
                                              "source %s to Perfetto’s configuration."),
                                           table->name, source)
                        : NULL;
}

static void
advise (GbHealth *health)
{
  g_ptr_array_add (health->commands, g_strdup (SWITCH_COMMAND));
}

const GbTraceFormat gb_perfetto_format = {
  .name = "perfetto",
  .recognise = gb_perfetto_recognise,
  .read = read_trace,
  .recorder = {
    .name = "Perfetto",
    .is_linux = TRUE,
    .has_events = TRUE,
    .watches_cpus = TRUE,
    .no_readyings_text = N_ ("No readyings were recorded, so the thread that ended a wait is at best inferred. To record them, add the ftrace event sched/sched_waking."),
    .get_command = get_command,
    .explain_absence = explain_absence,
    .advise = advise,
  },
};
