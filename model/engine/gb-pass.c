#include "model/engine/gb-pass.h"

#include "model/base/gb-simd.h"
#include "model/query/gb-matcher.h"

typedef struct
{
  GbBatch batch;
  GbMatcher *matcher;
  guint32 n_in_view;
  gboolean has_added;
  guint32 labels[GB_BLOCK_ROWS];
  guint16 picked[GB_BLOCK_ROWS];
  guint8 matches[GB_BLOCK_ROWS];
} Worker;

typedef struct
{
  const GbPass *pass;
  GbAddFunc add;
  GbMergeFunc merge;
  gpointer user_data;
  guint n_parts;
  GArray *tasks; /* the first chunk of each */
  Worker *workers[GB_MAX_THREADS];

  GMutex lock;
  GCond turn_changed;
  guint turn; /* the task that merges next */
  gboolean has_ended;
} Run;

GB_SIMD static void
mark_in_view (GbRange range, const gint64 *starts, const gint64 *ends, guint32 n_rows, guint32 *marks)
{
  for (guint32 i = 0; i < n_rows; i++)
    marks[i] = (ends[i] >= range.start_ns) & ((starts[i] < range.end_ns) | (ends[i] <= range.end_ns));
}

GB_SIMD static void
mark_present (const gint64 *present, guint32 n_rows, guint32 *marks)
{
  for (guint32 i = 0; i < n_rows; i++)
    marks[i] = present[i] != 0;
}

/* Each test reads only the rows that passed those before it. */
static void
narrow_to_slice (const GbSlice *slice, Worker *worker)
{
  GbBatch *batch = &worker->batch;
  const GbRange extent = batch->chunk->extent;
  const guint8 wanted = slice->filter.keep != FALSE;

  if (extent.start_ns < slice->range.start_ns || extent.end_ns > slice->range.end_ns)
    {
      mark_in_view (slice->range, gb_batch_get (batch, slice->table->start),
                    gb_batch_get (batch, slice->table->end), batch->n_rows, worker->labels);
      gb_batch_keep_labelled (batch, worker->labels);
    }
  if (slice->table->present != NULL && batch->n_rows > 0)
    {
      mark_present (gb_batch_get (batch, slice->table->present), batch->n_rows, worker->labels);
      gb_batch_keep_labelled (batch, worker->labels);
    }
  worker->n_in_view += batch->n_rows;
  if (slice->filter.query == NULL || batch->n_rows == 0)
    return;
  if (worker->matcher == NULL)
    worker->matcher = gb_matcher_new (slice->filter.query, slice->trace, slice->range);
  gb_matcher_test_batch (worker->matcher, batch, worker->matches);
  for (guint32 i = 0; i < batch->n_rows; i++)
    worker->labels[i] = worker->matches[i] == wanted;
  gb_batch_keep_labelled (batch, worker->labels);
}

static void
write_marks (const GbBatch *batch, guint64 *marks)
{
  const guint16 *picked = batch->picked;
  const guint32 n_rows = batch->n_rows;
  guint64 word = 0;

  for (guint32 done = 0; picked == NULL && done < n_rows; done += 64)
    marks[(batch->first + done) / 64] = G_MAXUINT64 >> (64 - MIN (n_rows - done, 64));
  for (guint32 i = 0, last = 0; picked != NULL && i < n_rows; last = picked[i++])
    {
      word = (word & -(guint64) (picked[i] / 64 == last / 64)) | (guint64) 1 << picked[i] % 64;
      marks[picked[i] / 64] = word;
    }
}

/* Leaves the slice's rows of one block in the worker's batch. */
static void
move_to_block (GbSlice *slice, Worker *worker, gsize index, guint32 first)
{
  const GbChunk *chunk = &g_array_index (slice->source->chunks, GbChunk, index);
  guint64 *marks = slice->marks + index * GB_WORDS_PER_CHUNK;
  const guint32 count = MIN (chunk->n_rows - first, GB_BLOCK_ROWS);
  guint16 *next = worker->picked;

  gb_batch_move_within (&worker->batch, chunk, first, count);
  if (!slice->is_chosen)
    {
      narrow_to_slice (slice, worker);
      write_marks (&worker->batch, marks);
      slice->chunk_counts[index] += worker->batch.n_rows;
      return;
    }
  if (slice->chunk_counts[index] == chunk->n_rows)
    return;
  for (guint32 word = first / 64; word * 64 < first + count; word++)
    for (guint64 bits = marks[word]; bits != 0; bits &= bits - 1)
      *next++ = word * 64 + __builtin_ctzll (bits);
  if (next - worker->picked < count)
    gb_batch_pick (&worker->batch, chunk, worker->picked, next - worker->picked);
}

static void
add_block (const Run *run, Worker *worker, guint thread)
{
  GbBatch *batch = &worker->batch;

  if (run->pass->labeler != NULL)
    run->pass->labeler->label (run->pass->labeler, batch, worker->labels);
  else
    for (guint32 i = 0, n_rows = batch->n_rows; i < n_rows; i++)
      worker->labels[i] = 1;
  if (batch->n_rows == 0 || batch->error != NULL)
    return;
  run->add (batch, worker->labels, thread, run->user_data);
  worker->has_added = TRUE;
}

static gboolean
may_go_on (const Run *run, const Worker *worker)
{
  return worker->batch.error == NULL && !g_cancellable_is_cancelled (run->pass->cancellable);
}

static void
add_chunk (const Run *run, Worker *worker, guint thread, guint index)
{
  GbSlice *slice = run->pass->slice;
  const guint32 n_rows = slice->is_chosen && slice->chunk_counts[index] == 0
                           ? 0
                           : g_array_index (slice->source->chunks, GbChunk, index).n_rows;

  for (guint32 first = 0; first < n_rows && may_go_on (run, worker); first += GB_BLOCK_ROWS)
    {
      move_to_block (slice, worker, index, first);
      if (run->add != NULL && worker->batch.n_rows > 0)
        add_block (run, worker, thread);
    }
}

/* Tasks are begun in order, so the one whose turn it is always has a thread. */
static gboolean
merge_in_turn (Run *run, Worker *worker, guint thread, guint task)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&run->lock);

  while (run->turn != task)
    g_cond_wait (&run->turn_changed, &run->lock);
  run->has_ended =
    run->has_ended || !may_go_on (run, worker) || (worker->has_added && !run->merge (thread, run->user_data));
  run->turn++;
  g_cond_broadcast (&run->turn_changed);
  return !run->has_ended;
}

static gboolean
run_task (Run *run, guint task, guint thread)
{
  const GbSlice *slice = run->pass->slice;

  if (run->workers[thread] == NULL)
    {
      run->workers[thread] = g_new0 (Worker, 1);
      gb_batch_init (&run->workers[thread]->batch, slice->trace, slice->table, slice->source, slice->range);
      gb_batch_use_forest (&run->workers[thread]->batch, slice->forest);
    }

  Worker *worker = run->workers[thread];

  worker->has_added = FALSE;
  for (guint part = 0; part < run->n_parts; part++)
    add_chunk (run, worker, thread, g_array_index (run->tasks, guint, task) + part);
  return run->merge != NULL ? merge_in_turn (run, worker, thread, task) : may_go_on (run, worker);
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
      gboolean has_rows =
        !slice->is_chosen && extent.end_ns >= range.start_ns && extent.start_ns <= range.end_ns;

      for (guint part = 0; slice->is_chosen && part < n_parts; part++)
        has_rows |=
          slice->chunk_counts[first + part] > 0 &&
          (pass->window == NULL || (extent.end_ns >= range.start_ns && extent.start_ns <= range.end_ns));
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
        is_whole = is_whole && gb_batch_check (&(*worker)->batch, error);
        n_in_view += (*worker)->n_in_view;
        g_clear_pointer (&(*worker)->matcher, gb_matcher_free);
        gb_batch_clear (&(*worker)->batch);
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
