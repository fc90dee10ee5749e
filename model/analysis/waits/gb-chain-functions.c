#include "model/analysis/waits/gb-chain-functions.h"

#include "model/analysis/waits/gb-wait-frame.h"
#include "model/base/gb-sort.h"
#include "model/engine/gb-pass.h"
#include "model/tables/gb-table-sampled.h"
#include "model/trace/gb-system-code.h"

typedef struct
{
  GbLabeler labeler;
  const GArray *segments;
  const gint64 *strokes;
  const gint64 *ends;
  const GbSystemCode *system;
  const GbTree *tree;
  GbIdMap wait_names; /* by node, 1 + the name */
  GbVotes own;        /* by segment */
  GbVotes sampled;
  GbChainTotals *totals;
} Census;

/* A sample's label is 1 + the index of its segment. */
static void
label_samples (const GbLabeler *labeler, GbBatch *batch, guint32 *labels, gpointer *state)
{
  const Census *census = (const Census *) labeler;
  const gint64 *threads = gb_batch_get (batch, batch->table->threads.thread);
  const gint64 *times = gb_batch_get (batch, batch->table->end);

  for (guint32 i = 0; i < batch->n_rows; i++)
    {
      const gsize at = gb_sort_count_below (census->ends, census->segments->len, times[i]);

      labels[i] = labels[i] != 0 && at < census->segments->len && census->strokes[at] == GB_STROKE_SOLID &&
                      g_array_index (census->segments, GbSegment, at).thread == threads[i]
                    ? at + 1
                    : 0;
    }
}

static guint32
name_own_frame (const Census *census, gint64 node)
{
  return census->tree->names[gb_system_code_find_own_frame (census->system, census->tree, node)];
}

static guint32
name_wait (Census *census, GbStrings *strings, gint64 node)
{
  guint32 *name = gb_id_map_slot (&census->wait_names, node);

  if (*name == 0)
    {
      const guint32 own = name_own_frame (census, node);

      *name = 1 + (gb_system_code_has (census->system, own)
                     ? census->tree->names[gb_wait_frame_find (census->tree, strings, node)]
                     : own);
    }
  return *name - 1;
}

static gboolean
count_samples (const GbBlock *block, gpointer user_data)
{
  Census *census = user_data;

  for (guint32 i = 0; i < block->n_rows; i++)
    {
      const guint32 at = block->labels[i] - 1;
      const GbSegment *segment = &g_array_index (census->segments, GbSegment, at);
      const guint32 runs = gb_chain_number_runs (segment->thread, segment->is_inferred);
      const gint64 node = block->cells[0][i];
      const gint64 sampled = node != GB_NULL ? census->tree->names[node] : block->cells[1][i];
      const gint64 own = node != GB_NULL ? name_own_frame (census, node) : sampled;

      if (sampled == GB_NULL)
        continue;
      gb_votes_add (&census->own, at, own);
      gb_votes_add (&census->sampled, at, sampled);
      gb_votes_add (&census->totals->sampled, runs, sampled);
      gb_votes_add (&census->totals->callers, gb_id_pair (runs, sampled), own);
    }
  return TRUE;
}

gboolean
gb_chain_name_functions (const GbSlice *states, const GArray *segments, const gint64 *strokes,
                         const gint64 *stacks, gint64 *cells, gint64 *sampled, GbChainTotals *totals,
                         GCancellable *cancellable, GError **error)
{
  static const GbColumn node = { .stored = "stack", .lookups = { GB_LOOKUP_STACK_NODE } };
  static const GbColumn frame = { .stored = "frame", .lookups = { GB_LOOKUP_FRAME_NAME } };
  g_autoptr (GbSystemCode) system = gb_system_code_get (states->trace, error);
  g_autofree gint64 *ends = g_new (gint64, segments->len + 1);

  for (guint i = 0; i < segments->len; i++)
    {
      ends[i] = g_array_index (segments, GbSegment, i).range.end_ns;
      cells[i] = strokes[i] == GB_STROKE_WARNING || strokes[i] == GB_STROKE_THIN ? stacks[i] : GB_NULL;
    }
  if (system == NULL || !gb_trace_look_up (states->trace, GB_LOOKUP_STACK_NODE, cells, segments->len, error))
    return FALSE;

  Census census = {
    { label_samples }, segments, strokes, ends, system, gb_trace_get_stack_tree (states->trace),
    .totals = totals
  };

  for (guint i = 0; i < segments->len; i++)
    cells[i] =
      cells[i] != GB_NULL ? name_wait (&census, gb_trace_get_strings (states->trace), cells[i]) : GB_NULL;
  gb_id_map_clear (&census.wait_names);

  g_autoptr (GbSlice) samples = gb_slice_new_unchosen (states->trace, &gb_table_sampled, states->range,
                                                       (GbFilter){ 0 }, cancellable, error);
  const gboolean is_read =
    samples != NULL &&
    gb_pass_read (&(GbPass){ samples, &census.labeler, .cancellable = cancellable },
                  (const GbColumn *const[]){ &node, &frame }, 2, count_samples, &census, error);

  for (guint i = 0; i < segments->len; i++)
    {
      sampled[i] = gb_votes_get_winner (&census.sampled, i);
      cells[i] = sampled[i] != GB_NULL ? gb_votes_get_winner (&census.own, i) : cells[i];
    }
  gb_votes_clear (&census.own);
  gb_votes_clear (&census.sampled);
  return is_read;
}
