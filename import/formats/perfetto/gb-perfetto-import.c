#include "import/formats/perfetto/gb-perfetto-import.h"

#include "model/base/gb-hash.h"

GbPerfettoImport *
gb_perfetto_import_new (GbTraceBuilder *builder)
{
  GbLinuxTasks *tasks = gb_linux_tasks_new (builder);
  const GbPerfettoImport import = {
    builder,
    gb_record_sorter_new (),
    gb_thread_names_new (),
    gb_perfetto_clocks_new (),
    g_hash_table_new_full (NULL, NULL, NULL, gb_sequence_free),
    gb_bundle_state_new (),
    gb_ftrace_state_new (),
    gb_track_state_new (),
    gb_sample_state_new (),
    tasks,
    gb_linux_switches_new (tasks, builder),
    gb_event_writer_new (builder),
    gb_slice_writer_new (builder),
    gb_counter_writer_new (builder),
    gb_log_writer_new (builder),
    .scratch = g_string_new (NULL),
    .time = { G_MAXINT64, GB_NULL },
    .cpu_time = { G_MAXINT64, GB_NULL },
  };

  gb_linux_switches_set_system_wide (import.switches);
  return g_memdup2 (&import, sizeof import);
}

void
gb_perfetto_import_free (GbPerfettoImport *import)
{
  gb_record_sorter_free (import->queue);
  gb_perfetto_clocks_free (import->clocks);
  g_hash_table_unref (import->sequences);
  gb_thread_names_free (import->thread_names);
  gb_bundle_state_free (import->bundles);
  gb_ftrace_state_free (import->ftrace);
  gb_track_state_free (import->tracks);
  gb_sample_state_free (import->samples);
  gb_linux_switches_free (import->switches);
  gb_linux_tasks_free (import->tasks);
  gb_event_writer_free (import->events);
  gb_slice_writer_free (import->slices);
  gb_counter_writer_free (import->counters);
  gb_log_writer_free (import->logs);
  gb_id_map_clear (&import->text_cells);
  gb_id_map_clear (&import->gpu_names);
  gb_event_fields_clear (&import->fields);
  g_string_free (import->scratch, TRUE);
  g_free (import);
}

void
gb_perfetto_note (GbPerfettoImport *import, GbDefectKind kind, guint64 count)
{
  gb_defect_counts_add (import->builder->defect_counts,
                        (GbDefect){ kind, MIN (count, G_MAXUINT32), import->offset, GB_NULL, GB_NULL });
}

/* The clock may be the wall clock, so the first time tells which are possible. FALSE if these are not. */
static gboolean
widen_time (GbPerfettoImport *import, gint64 first_ns, gint64 last_ns)
{
  const GbRange wider = { MIN (import->time.start_ns, first_ns), MAX (import->time.end_ns, last_ns) };

  if (first_ns < 0 || gb_range_length (wider) >= GB_PERFETTO_LONGEST_NS)
    return FALSE;
  import->time = wider;
  return TRUE;
}

void
gb_perfetto_queue (GbPerfettoImport *import, GbSortedRecord head, const void *data)
{
  if (!widen_time (import, head.time_ns, head.time_ns))
    {
      if (head.time_ns != GB_NULL)
        gb_perfetto_note (import, GB_DEFECT_BAD_TIME, 1);
      head.time_ns = MAX (import->time.end_ns, 0);
    }
  head.order = import->n_records++;
  gb_record_sorter_add (import->queue, &head, data);
}

gboolean
gb_perfetto_queue_bundle (GbPerfettoImport *import, GbSortedRecord head, const GbQueuedBundle *bundle,
                          guint64 count)
{
  if (!widen_time (import, head.time_ns, bundle->last_ns))
    return FALSE;
  head.order = import->n_records;
  import->n_records += count;
  gb_record_sorter_add (import->queue, &head, bundle);
  return TRUE;
}

gint64
gb_perfetto_intern (GbPerfettoImport *import, GbProtoField text)
{
  if (text.size == 0 || *text.data == '\0')
    return GB_NULL;

  guint32 *cell = gb_id_map_slot (&import->text_cells, gb_hash (text.data, text.size, 0));

  if (*cell == 0)
    {
      g_autoptr (GString) valid = g_string_new (NULL);

      gb_proto_append_text (valid, text);
      *cell = (guint32) gb_text_pool_add (import->builder->texts, valid->str) + 1;
    }
  return *cell - 1;
}

gint64
gb_perfetto_intern_text (GbPerfettoImport *import, const char *text)
{
  return text != NULL ? gb_perfetto_intern (import, gb_proto_wrap (text, strlen (text))) : GB_NULL;
}

const char *
gb_perfetto_get_text (GbPerfettoImport *import, GbProtoField text)
{
  const gint64 cell = gb_perfetto_intern (import, text);

  return cell != GB_NULL ? gb_text_pool_get (import->builder->texts, cell) : NULL;
}

GbTrackOwner
gb_perfetto_find_process (GbPerfettoImport *import, guint32 pid, gint64 time_ns)
{
  if (pid == 0 || pid > G_MAXINT32)
    return GB_SYSTEM_OWNER;
  return (GbTrackOwner){ gb_linux_tasks_list (import->tasks, (GbLinuxTask){ pid, pid }, time_ns), TRUE };
}

guint32
gb_perfetto_write_event (GbPerfettoImport *import, GbEventRow row)
{
  const GbEventKind kind = gb_event_fields_get_kind (&import->fields);
  const GbEventBody body = gb_event_fields_get_body (&import->fields);

  row.kind = gb_event_writer_intern_kind (import->events, &kind);
  gb_event_writer_add (import->events, &row, &body);
  return row.kind;
}

void
gb_perfetto_tell_cpus (GbPerfettoImport *import, guint64 count)
{
  if (count == 0 || count > GB_MAX_CPUS)
    return;
  import->n_cpus = MAX (import->n_cpus, count);
  import->tells_cpus = TRUE;
}
