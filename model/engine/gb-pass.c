#include "model/engine/gb-pass.h"
#include "model/base/gb-hash.h"
#include "model/base/gb-job.h"
#include "model/base/gb-memory-cache.h"
#include "model/engine/gb-slice-blocks.h"

/* A larger summary would cost as much as its rows. */
#define MOST_SUMMARY_BYTES (512 << 10)

typedef struct
{
  GbBlockReader reader;
  guint thread;
  gboolean has_added;
  gpointer labeler_states[2]; /* of the pass's labeler, and of that for summaries */
} Worker;

typedef struct
{
  const GbPass *pass;
  GbAddFunc add;
  GbMergeFunc merge;
  gpointer user_data;
  guint n_parts;
  GArray *tasks; /* the first chunk of each */
  gint n_done;
  Worker *workers[GB_MAX_THREADS];

  GMutex lock;
  GCond turn_changed;
  guint turn; /* the task that merges next */
  gboolean has_ended;
} Run;

static gboolean
may_go_on (const Run *run, const Worker *worker)
{
  return worker->reader.batch.error == NULL && !g_cancellable_is_cancelled (run->pass->cancellable);
}

static const GbChunk *
get_chunk (const Run *run, guint index)
{
  return &g_array_index (run->pass->slice->source->chunks, GbChunk, index);
}

static void
add_block (const Run *run, Worker *worker, gboolean is_for_summary)
{
  const GbLabeler *labeler = is_for_summary ? run->pass->reuse->labeler : run->pass->labeler;
  GbBatch *batch = &worker->reader.batch;
  guint32 *labels = worker->reader.labels;

  if (labeler != NULL)
    labeler->label (labeler, batch, labels, &worker->labeler_states[is_for_summary]);
  if (!run->pass->is_unordered)
    gb_batch_keep_labelled (batch, labels);
  if (gb_batch_thin_out (batch, labels) == 0 || batch->error != NULL)
    return;
  (is_for_summary ? run->pass->reuse->add : run->add) (batch, labels, worker->thread, run->user_data);
  worker->has_added = TRUE;
}

/* The parts of a block share most of their cells, so they follow each other if the order is free. */
static void
add_rows (const Run *run, Worker *worker, guint index, GbChunkRows which)
{
  const guint32 n_rows =
    which == GB_LONG_ROWS ? get_chunk (run, index)->n_long : get_chunk (run, index)->n_rows;
  const guint n_blocks = (n_rows + GB_BLOCK_ROWS - 1) / GB_BLOCK_ROWS;
  const gboolean is_unordered = run->pass->is_unordered || run->add == NULL;

  for (guint step = 0; step < n_blocks * run->n_parts && may_go_on (run, worker); step++)
    {
      const guint part = is_unordered ? step % run->n_parts : step / n_blocks;
      const guint block = is_unordered ? step / run->n_parts : step % n_blocks;

      if (gb_block_reader_move (&worker->reader, index + part, block * GB_BLOCK_ROWS, which) &&
          run->add != NULL)
        add_block (run, worker, which == GB_CORE_ROWS);
    }
}

static gboolean
has_summary (const Run *run, const GbChunk *chunk)
{
  const GbSlice *slice = run->pass->slice;
  const GbReuse *reuse = run->pass->reuse;

  return reuse != NULL && reuse->identity != 0 && slice->identity != 0 &&
         chunk->core.start_ns >= slice->range.start_ns && chunk->core.end_ns <= slice->range.end_ns &&
         gb_range_length (chunk->core) <= reuse->longest_core_ns;
}

static void
add_summary (const Run *run, Worker *worker, guint index)
{
  const GbSlice *slice = run->pass->slice;
  const GbReuse *reuse = run->pass->reuse;
  const guint64 choice_key = gb_hash (&index, sizeof index, slice->identity);
  const guint64 key = gb_hash (&reuse->identity, sizeof reuse->identity, choice_key);
  const guint32 n_in_view = worker->reader.n_in_view;
  g_autoptr (GBytes) choice = !slice->is_chosen ? gb_memory_cache_find (choice_key) : NULL;
  g_autoptr (GBytes) summary = slice->is_chosen || choice != NULL ? gb_memory_cache_find (key) : NULL;

  if (summary != NULL && choice != NULL)
    gb_block_reader_restore_choice (&worker->reader, index, run->n_parts, choice);
  else if (summary == NULL)
    {
      add_rows (run, worker, index, GB_CORE_ROWS);
      summary = reuse->summarize (worker->thread, run->user_data);
      if (!may_go_on (run, worker))
        return;
      if (g_bytes_get_size (summary) <= MOST_SUMMARY_BYTES)
        gb_memory_cache_add (key, summary, GB_CACHE_SUMMARY);
    }
  if (!slice->is_chosen && choice == NULL)
    gb_memory_cache_add (choice_key,
                         choice = gb_block_reader_save_choice (&worker->reader, index, run->n_parts,
                                                               worker->reader.n_in_view - n_in_view),
                         GB_CACHE_SUMMARY);
  reuse->add_summary (summary, worker->thread, run->user_data);
  worker->has_added = TRUE;
}

static gboolean
meet (GbRange a, GbRange b)
{
  return a.end_ns >= b.start_ns && a.start_ns <= b.end_ns;
}

static void
add_chunk (const Run *run, Worker *worker, guint index)
{
  const GbSlice *slice = run->pass->slice;
  const GbChunk *chunk = get_chunk (run, index);

  if (!slice->is_chosen)
    slice->has_only_long_rows[index] = !meet (chunk->core, slice->range);
  if (slice->has_only_long_rows[index] ||
      (run->pass->window != NULL && !meet (chunk->core, *run->pass->window)))
    add_rows (run, worker, index, GB_LONG_ROWS);
  else if (!has_summary (run, chunk))
    add_rows (run, worker, index, GB_ALL_ROWS);
  else
    {
      add_summary (run, worker, index);
      add_rows (run, worker, index, GB_LONG_ROWS);
    }
}

/* Tasks are begun in order, so the one whose turn it is always has a thread. */
static gboolean
merge_in_turn (Run *run, const Worker *worker, guint task)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&run->lock);

  while (run->turn != task)
    g_cond_wait (&run->turn_changed, &run->lock);
  run->has_ended = run->has_ended || !may_go_on (run, worker) ||
                   (worker->has_added && !run->merge (worker->thread, run->user_data));
  run->turn++;
  g_cond_broadcast (&run->turn_changed);
  return !run->has_ended;
}

static gboolean
run_task (Run *run, guint task, guint thread)
{
  Worker *worker = run->workers[thread];

  if (worker == NULL)
    {
      worker = run->workers[thread] = g_new0 (Worker, 1);
      worker->thread = thread;
      gb_block_reader_init (&worker->reader, run->pass->slice);
    }
  worker->has_added = FALSE;
  add_chunk (run, worker, g_array_index (run->tasks, guint, task));
  gb_job_report_progress (run->pass->cancellable,
                          (g_atomic_int_add (&run->n_done, 1) + 1.0) / run->tasks->len);
  if (run->pass->prepare_merge != NULL && worker->has_added)
    run->pass->prepare_merge (thread, run->user_data);
  return run->merge != NULL ? merge_in_turn (run, worker, task) : may_go_on (run, worker);
}

static gboolean
run_later_task (guint index, guint thread, gpointer run)
{
  return run_task (run, index + 1, thread);
}

/* A stored chunk that serves as several is one task, and so is read once. */
static GArray *
list_tasks (const GbPass *pass, guint n_parts)
{
  const GbSlice *slice = pass->slice;
  const GbRange range = pass->window != NULL ? *pass->window : slice->range;
  GArray *tasks = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint first = 0; first < slice->source->chunks->len; first += n_parts)
    {
      const GbRange extent = g_array_index (slice->source->chunks, GbChunk, first).extent;
      gboolean has_rows = !slice->is_chosen && meet (extent, range);

      for (guint part = 0; slice->is_chosen && part < n_parts; part++)
        has_rows |= slice->chunk_counts[first + part] > 0 && (pass->window == NULL || meet (extent, range));
      if (has_rows)
        g_array_append_val (tasks, first);
    }
  return tasks;
}

gboolean
gb_pass_run (const GbPass *pass, GbAddFunc add, GbMergeFunc merge, gpointer user_data, GError **error)
{
  GbSlice *slice = pass->slice;
  const guint n_parts = MAX (slice->table->n_parts, 1);
  g_autoptr (GArray) tasks = list_tasks (pass, n_parts);
  Run run = { pass, add, merge, user_data, n_parts, tasks };
  guint32 n_in_view = 0;
  gboolean is_whole = TRUE;

  g_assert (slice->is_chosen || pass->window == NULL);
  g_mutex_init (&run.lock);
  g_cond_init (&run.turn_changed);
  /* The first goes alone, as it builds the look-ups that all need. */
  if (tasks->len > 0 && run_task (&run, 0, 0))
    gb_parallel_for (tasks->len - 1, run_later_task, &run);
  g_cond_clear (&run.turn_changed);
  g_mutex_clear (&run.lock);
  for (Worker **worker = run.workers; worker < run.workers + GB_MAX_THREADS; worker++)
    if (*worker != NULL)
      {
        is_whole = is_whole && gb_batch_check (&(*worker)->reader.batch, error);
        n_in_view += (*worker)->reader.n_in_view;
        gb_block_reader_clear (&(*worker)->reader);
        for (gsize i = 0; i < G_N_ELEMENTS ((*worker)->labeler_states); i++)
          g_free ((*worker)->labeler_states[i]);
        g_free (*worker);
      }
  if (!slice->is_chosen)
    {
      for (guint i = 0; i < slice->source->chunks->len; i++)
        slice->n_rows += slice->chunk_counts[i];
      slice->n_rows_in_view = n_in_view;
      slice->filter = (GbFilter){ 0 };
      slice->is_chosen = TRUE;
    }
  return is_whole && !g_cancellable_set_error_if_cancelled (pass->cancellable, error);
}

typedef struct
{
  const GbColumn *const *columns;
  guint n_columns;
  GbBlockFunc func;
  gpointer user_data;
  /* For each thread, its blocks: the number of rows, each column's cells, the rows and the labels. */
  GArray *waiting[GB_MAX_THREADS];
} Reading;

static void
keep_block (GbBatch *batch, const guint32 *labels, guint thread, gpointer user_data)
{
  Reading *reading = user_data;
  const gsize n_rows = batch->n_rows;

  if (reading->waiting[thread] == NULL)
    reading->waiting[thread] = g_array_new (FALSE, FALSE, sizeof (gint64));

  GArray *waiting = reading->waiting[thread];
  const guint start = waiting->len;
  gint64 *next =
    &g_array_index (g_array_set_size (waiting, start + 1 + (reading->n_columns + 1) * n_rows), gint64, start);

  *next++ = (gint64) n_rows;
  for (guint column = 0; column < reading->n_columns; column++, next += n_rows)
    if (reading->columns[column] != NULL)
      memcpy (next, gb_batch_get (batch, reading->columns[column]), n_rows * sizeof (gint64));
    else
      gb_batch_fill (batch, GB_NULL, next);
  gb_batch_list_rows (batch, (guint32 *) next);
  memcpy ((guint32 *) next + n_rows, labels, n_rows * sizeof (guint32));
}

static gboolean
hand_out_blocks (guint thread, gpointer user_data)
{
  const Reading *reading = user_data;
  GArray *waiting = reading->waiting[thread];
  g_autofree const gint64 **cells = g_new (const gint64 *, reading->n_columns + 1);
  gboolean goes_on = TRUE;

  for (const gint64 *next = (gconstpointer) waiting->data, *end = next + waiting->len; goes_on && next < end;)
    {
      const guint32 n_rows = *next++;

      for (guint column = 0; column < reading->n_columns; column++, next += n_rows)
        cells[column] = next;
      goes_on =
        reading->func (&(GbBlock){ n_rows, (const guint32 *) next, (const guint32 *) next + n_rows, cells },
                       reading->user_data);
      next += n_rows;
    }
  g_array_set_size (waiting, 0);
  return goes_on;
}

gboolean
gb_pass_read (const GbPass *pass, const GbColumn *const *columns, guint n_columns, GbBlockFunc func,
              gpointer user_data, GError **error)
{
  Reading reading = { columns, n_columns, func, user_data };
  const gboolean is_read = gb_pass_run (pass, keep_block, hand_out_blocks, &reading, error);

  for (guint i = 0; i < GB_MAX_THREADS; i++)
    g_clear_pointer (&reading.waiting[i], g_array_unref);
  return is_read;
}

gboolean
gb_pass_read_listed (const GbPass *pass, const guint32 *rows, guint32 n_rows, const GbColumn *const *columns,
                     guint n_columns, GbBlockFunc func, gpointer user_data, GError **error)
{
  if (n_rows == 0)
    return TRUE;

  g_autoptr (GbSlice) listed = gb_slice_new_listed (pass->slice, rows, n_rows);

  return gb_pass_read (&(GbPass){ listed, .cancellable = pass->cancellable }, columns, n_columns, func,
                       user_data, error);
}
