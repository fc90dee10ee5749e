#include "import/core/gb-trace-builder.h"

#include "import/core/gb-table-writer.h"
#include "model/trace/gb-owners.h"
#include "model/trace/gb-texts.h"

#define INSERT(builder, table, ...)                                                                          \
  gb_store_writer_insert ((builder)->writer, table, ((const GbStoreCell[]){ __VA_ARGS__ }))

GbTraceBuilder *
gb_trace_builder_new (GbStoreWriter *writer, const char *format, const GbImportOptions *options)
{
  static const char *const sample_columns[] = { "time",  "weight",  "thread",   "cpu",     "address", "frame",
                                                "stack", "context", "priority", "service", NULL };
  GbTraceBuilder builder = {
    .writer = writer,
    .options = options,
    .defect_counts = g_new0 (GbDefectCounts, 1),
    .gaps = g_array_new (FALSE, FALSE, sizeof (GbGap)),
    .threads = g_array_new (FALSE, FALSE, sizeof (GbThreadRow)),
    .texts = gb_text_pool_new (),
    .paths = gb_text_pool_new (),
    .format = format,
    .processes = g_array_new (FALSE, FALSE, sizeof (GbProcessRow)),
    .sample_counts = g_array_new (FALSE, TRUE, sizeof (gint64)),
    .samples = gb_chunk_writer_new (writer, "sample", sample_columns),
    .tables = g_ptr_array_new_with_free_func ((GDestroyNotify) gb_table_writer_free),
  };

  gb_stack_writer_init (&builder.stacks, writer);
  return g_memdup2 (&builder, sizeof builder);
}

void
gb_trace_builder_free (GbTraceBuilder *builder)
{
  gb_trace_builder_wait (builder);
  g_free (builder->process_samples);
  g_ptr_array_unref (builder->tables);
  gb_chunk_writer_close (builder->samples);
  gb_stack_writer_clear (&builder->stacks);
  gb_text_pool_free (builder->texts);
  gb_text_pool_free (builder->paths);
  g_array_unref (builder->sample_counts);
  g_array_unref (builder->processes);
  g_array_unref (builder->threads);
  g_array_unref (builder->gaps);
  gb_defect_counts_free (builder->defect_counts);
  g_free (builder);
}

guint32
gb_trace_builder_add_process (GbTraceBuilder *builder, const GbProcessRow *process)
{
  return g_array_append_vals (builder->processes, process, 1)->len - 1;
}

guint32
gb_trace_builder_add_thread (GbTraceBuilder *builder, const GbThreadRow *thread)
{
  return g_array_append_vals (builder->threads, thread, 1)->len - 1;
}

guint32
gb_trace_builder_add_module (GbTraceBuilder *builder, const GbModuleRow *module)
{
  INSERT (builder, "module", { builder->n_modules }, GB_STORE_TEXT (module->name),
          GB_STORE_TEXT (module->path), { module->size_bytes }, { module->checksum },
          { module->time_date_stamp });
  return builder->n_modules++;
}

void
gb_trace_builder_add_pdb (GbTraceBuilder *builder, guint32 module, const char *path, const GbGuid *guid,
                          guint32 age)
{
  char text[GB_GUID_TEXT_SIZE];

  INSERT (builder, "module_pdb", { module }, GB_STORE_TEXT (path),
          GB_STORE_TEXT (gb_guid_format (guid, text)), { age });
}

void
gb_trace_builder_add_build_id (GbTraceBuilder *builder, const char *path, const char *id)
{
  INSERT (builder, "build_id", GB_STORE_TEXT (path), GB_STORE_TEXT (id));
}

void
gb_trace_builder_add_image (GbTraceBuilder *builder, guint32 process, guint32 module, guint64 base,
                            GbRange life)
{
  INSERT (builder, "image", { gb_id_to_cell (process) }, { module }, { (gint64) base }, { life.start_ns },
          { life.end_ns });
  builder->n_images++;
}

void
gb_trace_builder_add_sample (GbTraceBuilder *builder, const GbSampleRow *sample)
{
  const gint64 cells[] = { sample->time_ns,
                           sample->weight_ns,
                           sample->thread,
                           gb_id_to_cell (sample->cpu),
                           sample->frame != GB_NO_ID ? (gint64) sample->address : GB_NULL,
                           gb_id_to_cell (sample->frame),
                           gb_id_to_cell (sample->stack),
                           sample->context,
                           sample->priority,
                           gb_id_to_cell (sample->service) };

  if (sample->thread >= builder->sample_counts->len)
    g_array_set_size (builder->sample_counts, sample->thread + 1);
  g_array_index (builder->sample_counts, gint64, sample->thread)++;
  gb_chunk_writer_add (builder->samples, cells,
                       (GbRange){ sample->time_ns - sample->weight_ns, sample->time_ns });
}

gint64
gb_trace_builder_count_samples (const GbTraceBuilder *builder, guint32 thread)
{
  return thread < builder->sample_counts->len ? g_array_index (builder->sample_counts, gint64, thread) : 0;
}

void
gb_trace_builder_add_source (GbTraceBuilder *builder, const GbSource *source)
{
  INSERT (builder, "source", GB_STORE_TEXT (source->name), GB_STORE_TEXT (source->session),
          { (gint64) source->size_bytes }, { (gint64) source->n_events }, { source->has_kernel_events },
          { source->alignment }, { source->start_ns });
}

void
gb_trace_builder_add_loss (GbTraceBuilder *builder, const GbLoss *loss)
{
  INSERT (builder, "loss", GB_STORE_TEXT (gb_defect_get_name (loss->cause)), { loss->source }, { loss->cpu },
          { loss->range.start_ns }, { loss->range.end_ns });
}

static gint64
add_name (GbTextPool *names, const char *name)
{
  return gb_text_pool_add (names, name != NULL ? name : "");
}

static void
insert_threads (gpointer data)
{
  const GbTraceBuilder *builder = data;

  for (guint32 id = 0;
       id < builder->threads->len && !g_cancellable_is_cancelled (builder->options->cancellable); id++)
    {
      const GbThreadRow *thread = &g_array_index (builder->threads, GbThreadRow, id);

      INSERT (builder, "thread", { id }, { gb_id_to_cell (thread->tid) }, { gb_id_to_cell (thread->process) },
              GB_STORE_TEXT (thread->name), { gb_id_to_cell (thread->start_frame) },
              { thread->life.start_ns }, { thread->life.end_ns });
    }
}

static gint64
count_events (const GbTraceBuilder *builder, guint32 process)
{
  const gint64 n_events = g_array_index (builder->processes, GbProcessRow, process).n_events;

  return n_events != 0 ? n_events : builder->process_samples[process];
}

static void
insert_processes (gpointer data)
{
  const GbTraceBuilder *builder = data;

  for (guint32 id = 0;
       id < builder->processes->len && !g_cancellable_is_cancelled (builder->options->cancellable); id++)
    {
      const GbProcessRow *process = &g_array_index (builder->processes, GbProcessRow, id);

      INSERT (builder, "process", { id }, { process->pid }, { process->parent_pid }, { process->session_id },
              GB_STORE_TEXT (process->name), GB_STORE_TEXT (process->command_line),
              { process->life.start_ns }, { process->life.end_ns }, { count_events (builder, id) });
    }
}

void
gb_trace_builder_end_owners (GbTraceBuilder *builder)
{
  if (builder->has_all_owners)
    return;
  builder->has_all_owners = TRUE;
  builder->thread_inserts = gb_subtask_start (insert_threads, builder);
}

void
gb_trace_builder_end_samples (GbTraceBuilder *builder)
{
  if (builder->process_samples != NULL)
    return;
  g_assert (builder->has_all_owners && builder->sample_counts->len <= builder->threads->len);
  builder->process_samples = g_new0 (gint64, builder->processes->len + 1);
  for (guint32 id = 0; id < builder->threads->len; id++)
    {
      const guint32 process = g_array_index (builder->threads, GbThreadRow, id).process;

      g_assert (process == GB_NO_ID || process < builder->processes->len);
      if (process != GB_NO_ID)
        builder->process_samples[process] += gb_trace_builder_count_samples (builder, id);
    }
  builder->process_inserts = gb_subtask_start (insert_processes, builder);
}

void
gb_trace_builder_wait (GbTraceBuilder *builder)
{
  gb_subtask_finish (&builder->thread_inserts);
  gb_subtask_finish (&builder->process_inserts);
}

static void
write_thread_cells (const GbTraceBuilder *builder, GbTextPool *names)
{
  static const char *const columns[] = { "tid", "process", "name", "start_frame", NULL };
  g_autoptr (GbChunkWriter) cells = gb_chunk_writer_new (builder->writer, GB_THREAD_CELLS_TABLE, columns);

  for (guint32 id = 0; id < builder->threads->len; id++)
    {
      const GbThreadRow *thread = &g_array_index (builder->threads, GbThreadRow, id);

      gb_chunk_writer_add (cells,
                           (const gint64[]){ gb_id_to_cell (thread->tid), gb_id_to_cell (thread->process),
                                             add_name (names, thread->name),
                                             gb_id_to_cell (thread->start_frame) },
                           (GbRange){ 0 });
    }
}

static void
write_process_cells (const GbTraceBuilder *builder, GbTextPool *names)
{
  static const char *const columns[] = { "pid", "name", "samples", NULL };
  g_autoptr (GbChunkWriter) cells = gb_chunk_writer_new (builder->writer, GB_PROCESS_CELLS_TABLE, columns);

  for (guint32 id = 0; id < builder->processes->len; id++)
    {
      const GbProcessRow *process = &g_array_index (builder->processes, GbProcessRow, id);

      gb_chunk_writer_add (
        cells, (const gint64[]){ process->pid, add_name (names, process->name), count_events (builder, id) },
        (GbRange){ 0 });
    }
}

static void
write_threads_and_processes (GbTraceBuilder *builder, guint32 *text_page)
{
  GbTextPool *names = gb_text_pool_new ();

  gb_trace_builder_end_owners (builder);
  gb_trace_builder_end_samples (builder);
  write_thread_cells (builder, names);
  write_process_cells (builder, names);
  gb_text_pool_write (names, builder->writer, GB_NAME_TABLE, text_page);
  gb_text_pool_free (names);
  gb_trace_builder_wait (builder);
}

gboolean
gb_trace_builder_finish (GbTraceBuilder *builder, const GbTraceInfo *info, GError **error)
{
  /* A format's own pages count up from 0. */
  guint32 text_page = G_MAXINT32;

  /* The tables come first, as their rows may still add stacks and texts. */
  for (guint i = 0; i < builder->tables->len; i++)
    if (!gb_table_writer_finish (builder->tables->pdata[i], error))
      return FALSE;
  gb_text_pool_write (builder->texts, builder->writer, GB_TEXT_TABLE, &text_page);
  gb_text_pool_write (builder->paths, builder->writer, GB_PATH_TABLE, &text_page);
  gb_chunk_writer_flush (builder->samples);
  gb_stack_writer_finish (&builder->stacks);
  write_threads_and_processes (builder, &text_page);
  gb_defect_counts_write (builder->defect_counts, builder->writer);
  for (guint i = 0; i < builder->gaps->len; i++)
    {
      const GbGap *gap = &g_array_index (builder->gaps, GbGap, i);

      INSERT (builder, "gap", { gap->cpu }, { gap->kind }, { gap->range.start_ns }, { gap->range.end_ns });
    }
  INSERT (builder, "recording", { (gint64) info->n_events }, { info->os_build }, { info->n_cpus },
          { info->pointer_size }, { info->lost_events }, { info->lost_buffers }, { info->cpu_mhz },
          GB_STORE_TEXT (info->clock), { info->start_unix_ns }, { info->utc_offset_s },
          { info->full.start_ns }, { info->full.end_ns }, { info->recorded.start_ns },
          { info->recorded.end_ns }, { info->simulated }, GB_STORE_TEXT (info->session),
          GB_STORE_TEXT (info->computer), GB_STORE_TEXT (info->architecture), GB_STORE_TEXT (builder->format),
          { builder->n_images }, { info->has_uptime ? info->uptime_ns : GB_NULL });
  /* The workers leave rows out once it is cancelled. */
  return !g_cancellable_set_error_if_cancelled (builder->options->cancellable, error);
}
