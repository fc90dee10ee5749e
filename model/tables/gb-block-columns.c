#include "model/tables/gb-block-columns.h"

typedef enum
{
  AIFI,
  AIFO,
  AOFI,
  AOFO
} Type;

static const GbColumn allocated = { .stored = "start" };
static const GbColumn freed = { .stored = "end" };
static const GbColumn size = { .stored = "size" };
static const GbColumn release = { .stored = "release" };

static void
compute_type (GbBatch *batch, gint64 *cells)
{
  const gint64 *starts = gb_batch_get (batch, &allocated);
  const gint64 *ends = gb_batch_get (batch, &freed);

  for (guint32 i = 0; i < batch->n_rows; i++)
    {
      gboolean is_freed_inside = ends[i] != GB_NULL && ends[i] <= gb_batch_get_range (batch).end_ns;

      if (starts[i] != GB_NULL && starts[i] >= gb_batch_get_range (batch).start_ns)
        cells[i] = is_freed_inside ? AIFI : AIFO;
      else
        cells[i] = is_freed_inside ? AOFI : AOFO;
    }
}

const GbColumn gb_block_type = { .compute = compute_type };

static void
compute_is_leaked (GbBatch *batch, gint64 *cells)
{
  const gint64 *types = gb_batch_get (batch, &gb_block_type);
  const gint64 *releases = gb_batch_get (batch, &release);

  for (guint32 i = 0; i < batch->n_rows; i++)
    cells[i] = types[i] == AIFO || (types[i] == AIFI && releases[i] >= GB_RELEASE_HEAP_DESTROYED);
}

const GbColumn gb_block_is_leaked = { .compute = compute_is_leaked };

static void
choose_by_impact (GbBatch *batch, const GbColumn *of_allocation, const GbColumn *of_release, gint64 *cells)
{
  const gint64 *types = gb_batch_get (batch, &gb_block_type);
  const gint64 *firsts = gb_batch_get (batch, of_allocation);
  const gint64 *lasts = gb_batch_get (batch, of_release);

  for (guint32 i = 0; i < batch->n_rows; i++)
    cells[i] = types[i] == AOFI ? lasts[i] : firsts[i];
}

static void
compute_impact_time (GbBatch *batch, gint64 *cells)
{
  choose_by_impact (batch, &gb_lifetime_start, &gb_lifetime_end, cells);
}

static void
compute_impacting_stack (GbBatch *batch, gint64 *cells)
{
  static const GbColumn stack = { .stored = "stack" };
  static const GbColumn free_stack = { .stored = "free_stack" };

  choose_by_impact (batch, &stack, &free_stack, cells);
}

const GbColumn gb_block_impact_time = { .compute = compute_impact_time };
const GbColumn gb_block_impacting_stack = { .compute = compute_impacting_stack };

void
gb_block_compute_impacting_count (GbBatch *batch, gint64 *cells)
{
  const gint64 *types = gb_batch_get (batch, &gb_block_type);

  for (guint32 i = 0; i < batch->n_rows; i++)
    cells[i] = (types[i] == AIFO) - (types[i] == AOFI);
}

static void
multiply_by_size (GbBatch *batch, gint64 *cells)
{
  const gint64 *sizes = gb_batch_get (batch, &size);

  for (guint32 i = 0; i < batch->n_rows; i++)
    cells[i] = sizes[i] != GB_NULL ? cells[i] * sizes[i] : GB_NULL;
}

void
gb_block_compute_impacting_size (GbBatch *batch, gint64 *cells)
{
  gb_block_compute_impacting_count (batch, cells);
  multiply_by_size (batch, cells);
}

void
gb_block_compute_leaked_size (GbBatch *batch, gint64 *cells)
{
  compute_is_leaked (batch, cells);
  multiply_by_size (batch, cells);
}

void
gb_block_label_type (gint64 type, GString *out)
{
  gb_label_from_list (type, (const char *const[]){ "AIFI", "AIFO", "AOFI", "AOFO", NULL }, out);
}

void
gb_block_label_impact (gint64 type, GString *out)
{
  gb_label_from_list (
    type, (const char *const[]){ "Transient", "Impacting", "Impacting", "Persistent", NULL }, out);
}

void
gb_block_label_release (gint64 value, GString *out)
{
  static const char *const names[] = { "Not Freed",      "Freed",        "Reallocated", "Free Not Recorded",
                                       "Heap Destroyed", "Process Exit", NULL };

  gb_label_from_list (value, names, out);
}
