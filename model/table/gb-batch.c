#include "model/table/gb-batch.h"
#include "model/base/gb-bits.h"
#include "model/base/gb-id-map.h"
#include "model/base/gb-simd.h"
#include "model/table/gb-origin-columns.h"

typedef struct
{
  gconstpointer key;    /* a column, or the interned name of a stored one */
  const char *stored;   /* that name, for a column that has one */
  const GbChunk *chunk; /* that is encoded */
  gboolean is_long;
  GBytes *encoded;
  guint64 move; /* for which the cells were made */
  gboolean uses_part;
  GPtrArray *state;
  const gint64 *result; /* its own cells, or those of another */
  gint64 *cells;
  guint32 capacity;
} Cells;

/* The values of most labelled columns are below it. */
#define FEW_VALUES 1024
#define RECENT_BITS 7

static void
free_cells (gpointer cells)
{
  g_clear_pointer (&((Cells *) cells)->encoded, g_bytes_unref);
  g_clear_pointer (&((Cells *) cells)->state, g_ptr_array_unref);
  g_free (((Cells *) cells)->cells);
  g_free (cells);
}

void
gb_batch_init (GbBatch *batch, GbTrace *trace, const GbTable *table, const GbRows *rows, GbRange range)
{
  *batch = (GbBatch){ trace,
                      table,
                      rows,
                      range,
                      .columns = g_ptr_array_new_with_free_func (free_cells),
                      .recent = g_new0 (gpointer, 1 << RECENT_BITS),
                      .forest = gb_forest_new (trace) };
}

void
gb_batch_use_forest (GbBatch *batch, GbForest *forest)
{
  gb_forest_unref (batch->forest);
  batch->forest = gb_forest_ref (forest);
}

void
gb_batch_clear (GbBatch *batch)
{
  g_clear_pointer (&batch->columns, g_ptr_array_unref);
  g_clear_pointer (&batch->forest, gb_forest_unref);
  g_clear_pointer (&batch->kept, g_free);
  g_clear_pointer (&batch->recent, g_free);
  g_clear_error (&batch->error);
}

static void
move (GbBatch *batch, const GbChunk *chunk, guint32 first, guint32 count, const gint64 *long_places)
{
  batch->n_moves++;
  if (batch->chunk == NULL || batch->picked != NULL || batch->first != first || batch->n_rows != count ||
      batch->long_places != long_places ||
      gb_rows_get_stored_chunk (batch->rows, batch->chunk) != gb_rows_get_stored_chunk (batch->rows, chunk))
    batch->rows_move = batch->n_moves;
  batch->chunk = chunk;
  batch->first = first;
  batch->picked = NULL;
  batch->long_places = long_places;
  batch->n_rows = count;
  batch->part = gb_rows_get_part (batch->rows, chunk);
}

void
gb_batch_move_within (GbBatch *batch, const GbChunk *chunk, guint32 first, guint32 count)
{
  move (batch, chunk, first, count, NULL);
}

void
gb_batch_move_to_long_rows (GbBatch *batch, const GbChunk *chunk)
{
  const gint64 *places = gb_batch_list_long_rows (batch, chunk);

  move (batch, chunk, 0, places != NULL ? chunk->n_long : 0, places);
}

void
gb_batch_move_to (GbBatch *batch, const GbChunk *chunk)
{
  if (batch->chunk != chunk || batch->picked != NULL || batch->long_places != NULL ||
      batch->n_rows != chunk->n_rows)
    gb_batch_move_within (batch, chunk, 0, chunk->n_rows);
}

static void
pick (GbBatch *batch, const guint16 *places, guint32 count)
{
  batch->rows_move = ++batch->n_moves;
  batch->picked = places;
  batch->n_rows = count;
}

void
gb_batch_pick (GbBatch *batch, const GbChunk *chunk, const guint16 *places, guint32 count)
{
  gb_batch_move_within (batch, chunk, 0, count);
  pick (batch, places, count);
}

void
gb_batch_pick_from (GbBatch *batch, const GbBatch *other, guint16 *indices, guint32 count)
{
  for (guint32 i = 0; i < count; i++)
    indices[i] = other->picked != NULL ? other->picked[indices[i]] : other->first + indices[i];
  move (batch, other->chunk, 0, count, other->long_places);
  pick (batch, indices, count);
}

GB_SIMD guint64
gb_pack_labels (const guint32 *labels, guint32 count)
{
  union
  {
    guint8 bytes[64];
    guint64 words[8];
  } marks = { 0 };
  guint64 bits = 0;

  if (count == 64)
    for (guint32 i = 0; i < 64; i++)
      marks.bytes[i] = labels[i] != 0;
  else
    for (guint32 i = 0; i < count; i++)
      marks.bytes[i] = labels[i] != 0;
#pragma GCC unroll 8
  /* The product has the lowest bit of each byte in its highest byte. */
  for (guint i = 0; i < 8; i++)
    bits |= GUINT64_FROM_LE (marks.words[i]) * G_GUINT64_CONSTANT (0x0102040810204080) >> 56 << 8 * i;
  return bits;
}

guint32
gb_list_labelled (const guint32 *labels, guint32 n_rows, guint16 *indices)
{
  guint32 count = 0;

  for (guint32 first = 0; first < n_rows; first += 64)
    for (guint64 bits = gb_pack_labels (labels + first, MIN (n_rows - first, 64)); bits != 0;
         bits &= bits - 1)
      indices[count++] = first + __builtin_ctzll (bits);
  return count;
}

GB_SIMD static guint32
count_labelled (const guint32 *labels, guint32 n_rows)
{
  guint32 count = 0;

  for (guint32 i = 0; i < n_rows; i++)
    count += labels[i] != 0;
  return count;
}

static void
drop_unlabelled (GbBatch *batch, guint32 *labels)
{
  guint16 indices[GB_BLOCK_ROWS];
  const guint32 count = gb_list_labelled (labels, batch->n_rows, indices);

  for (guint32 i = 0; i < count; i++)
    labels[i] = labels[indices[i]];
  gb_batch_pick_from (batch, batch, indices, count);
  if (batch->kept == NULL)
    batch->kept = g_new (guint16, GB_BLOCK_ROWS);
  batch->picked = memcpy (batch->kept, indices, count * sizeof *indices);
}

void
gb_batch_keep_labelled (GbBatch *batch, guint32 *labels)
{
  if (count_labelled (labels, batch->n_rows) < batch->n_rows)
    drop_unlabelled (batch, labels);
}

guint32
gb_batch_thin_out (GbBatch *batch, guint32 *labels)
{
  const guint32 count = count_labelled (labels, batch->n_rows);

  if (count < batch->n_rows / 3)
    drop_unlabelled (batch, labels);
  return count;
}

GB_SIMD void
gb_batch_list_rows (const GbBatch *batch, guint32 *rows)
{
  const GbBatch copy = *batch;

  for (guint32 i = 0; i < copy.n_rows; i++)
    rows[i] = gb_batch_get_row (&copy, i);
}

GB_SIMD gboolean
gb_cells_are_empty (const gint64 *cells, guint32 count)
{
  gint64 differences = 0;

  for (guint32 i = 0; i < count; i++)
    differences |= cells[i] ^ GB_NULL;
  return differences == 0;
}

static void
apply_label (const GbBatch *batch, const GbColumn *column, gint64 *cells, guint32 n_rows)
{
  g_autoptr (GString) text = g_string_new (NULL);
  /* Value -> string id + 2, or 1 for no text. The last of the few is for empty cells. */
  guint32 few[FEW_VALUES + 1] = { [FEW_VALUES] = 1 };
  g_auto (GbIdMap) others = { 0 };

  for (guint32 i = 0; i < n_rows; i++)
    {
      const guint64 place = cells[i] == GB_NULL ? FEW_VALUES : (guint64) cells[i] + (cells[i] == FEW_VALUES);
      guint32 *slot = place <= FEW_VALUES ? &few[place] : gb_id_map_slot (&others, cells[i]);

      if (*slot == 0)
        {
          column->label (cells[i], g_string_truncate (text, 0));
          *slot = text->len > 0 ? gb_strings_intern (gb_trace_get_strings (batch->trace), text->str) + 2 : 1;
        }
      cells[i] = gb_pick (*slot > 1, (gint64) *slot - 2, GB_NULL);
    }
}

static Cells *
find_or_add_cells (const GbBatch *batch, gconstpointer key)
{
  guint index = 0;

  while (index < batch->columns->len && ((Cells *) batch->columns->pdata[index])->key != key)
    index++;
  if (index == batch->columns->len)
    g_ptr_array_add (batch->columns, g_memdup2 (&(Cells){ key }, sizeof (Cells)));
  return batch->columns->pdata[index];
}

static Cells *
find_room (GbBatch *batch, gconstpointer key, guint32 count)
{
  gpointer *recent =
    &batch->recent[(guintptr) key * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15) >> (64 - RECENT_BITS)];

  if (*recent == NULL || ((Cells *) *recent)->key != key)
    *recent = find_or_add_cells (batch, key);

  Cells *known = *recent;

  if (known->capacity < MAX (count, 1))
    {
      known->capacity = 1U << g_bit_storage (MAX (count, 1) - 1);
      g_free (known->cells);
      known->cells = g_new (gint64, known->capacity);
    }
  return known;
}

static Cells *
find_cells (GbBatch *batch, gconstpointer key)
{
  return find_room (batch, key, batch->n_rows);
}

const gint64 *
gb_batch_list_long_rows (GbBatch *batch, const GbChunk *chunk)
{
  static const char column[] = "";
  Cells *known = find_room (batch, column, GB_MOST_LONG_ROWS);

  if (batch->error == NULL && known->chunk != gb_rows_get_stored_chunk (batch->rows, chunk))
    {
      g_autoptr (GBytes) encoded = gb_rows_load (batch->rows, column, chunk, TRUE, &batch->error);

      if (encoded != NULL)
        gb_chunk_decode (g_bytes_get_data (encoded, NULL), 0, chunk->n_long, known->cells);
      known->chunk = gb_rows_get_stored_chunk (batch->rows, chunk);
    }
  return batch->error == NULL ? known->cells : NULL;
}

/* Several chunks may be made of one that is stored. */
static const guint8 *
load_encoded (GbBatch *batch, Cells *known)
{
  const GbChunk *chunk = gb_rows_get_stored_chunk (batch->rows, batch->chunk);

  if (batch->error == NULL && (known->chunk != chunk || known->is_long != (batch->long_places != NULL)))
    {
      g_clear_pointer (&known->encoded, g_bytes_unref);
      known->is_long = batch->long_places != NULL;
      known->encoded = gb_rows_load (batch->rows, known->key, batch->chunk, known->is_long, &batch->error);
      known->chunk = chunk;
    }
  return batch->error == NULL ? g_bytes_get_data (known->encoded, NULL) : NULL;
}

static const gint64 *
read_stored (GbBatch *batch, Cells *known)
{
  if (batch->rows->store == NULL && batch->rows->packed == NULL)
    {
      const gint64 *all = gb_rows_peek (batch->rows, known->key, batch->chunk);

      for (guint32 i = 0; batch->picked != NULL && i < batch->n_rows; i++)
        known->cells[i] = all[batch->picked[i]];
      return batch->picked != NULL ? known->cells : all + batch->first;
    }

  const guint8 *encoded = load_encoded (batch, known);

  if (encoded == NULL)
    gb_batch_fill (batch, GB_NULL, known->cells);
  else if (batch->picked != NULL)
    gb_chunk_gather (encoded, batch->picked, batch->n_rows, known->cells);
  else
    gb_chunk_decode (encoded, batch->first, batch->n_rows, known->cells);
  return known->cells;
}

/* Several columns may be made of the same stored cells. */
static const gint64 *
get_stored (GbBatch *batch, const GbColumn *column, Cells *own)
{
  if (own->stored == NULL)
    own->stored = g_intern_string (column->stored);

  Cells *known = find_cells (batch, own->stored);

  if (known->move < batch->rows_move)
    known->result = read_stored (batch, known);
  known->move = batch->n_moves;
  return known->result;
}

static gboolean
is_mapped (const GbColumn *column)
{
  return column->bits != 0 || column->lookups[0] != GB_LOOKUP_NONE || column->label != NULL ||
         gb_column_has_own_tree (column);
}

const GbColumn *
gb_column_find_original (const GbColumn *column)
{
  while (column->from != NULL && !is_mapped (column))
    column = column->from;
  return column;
}

GB_SIMD static void
unpack (guint bits, const gint64 *packed, guint32 n_rows, gint64 *cells)
{
  for (guint32 i = 0; i < n_rows; i++)
    {
      const gint64 field = gb_bits_unpack (bits, packed[i]);

      cells[i] = field >= 0 ? field : GB_NULL;
    }
}

/* All of a column's own mapping but the unpacking. */
static gboolean
look_up_and_label (GbBatch *batch, const GbColumn *column, gint64 *cells, guint32 count)
{
  for (gsize i = 0; i < G_N_ELEMENTS (column->lookups) && column->lookups[i] != GB_LOOKUP_NONE; i++)
    if (!gb_trace_look_up (batch->trace, column->lookups[i], cells, count, &batch->error))
      return FALSE;
  if (column->label != NULL && !gb_cells_are_empty (cells, count))
    apply_label (batch, column, cells, count);
  return TRUE;
}

static const gint64 *
read_unmapped (GbBatch *batch, const GbColumn *column)
{
  return column->from != NULL ? gb_batch_get (batch, column->from)
                              : get_stored (batch, column, find_cells (batch, column));
}

static gboolean
read_and_map (GbBatch *batch, const GbColumn *column, gint64 *cells)
{
  const gint64 *read = read_unmapped (batch, column);

  if (batch->error != NULL)
    return FALSE;
  if (!is_mapped (column))
    batch->alias = read;
  else if (column->bits != 0)
    unpack (column->bits, read, batch->n_rows, cells);
  else
    memcpy (cells, read, batch->n_rows * sizeof (gint64));
  return look_up_and_label (batch, column, cells, batch->n_rows);
}

static const gint64 *
make_cells (GbBatch *batch, const GbColumn *column, gint64 *cells)
{
  if (column->compute != NULL)
    column->compute (batch, cells);
  else if (column->compute_for != NULL)
    column->compute_for (batch, column, cells);
  else if (!read_and_map (batch, column, cells))
    gb_batch_fill (batch, GB_NULL, cells);

  const gint64 *alias = g_steal_pointer (&batch->alias);

  if (gb_column_is_share_of_computer (column, batch->trace))
    {
      gb_batch_scale_shares (batch, alias != NULL ? alias : cells, cells);
      return cells;
    }

  if (!gb_column_has_own_tree (column))
    return alias != NULL ? alias : cells;
  if (alias != NULL)
    memcpy (cells, alias, batch->n_rows * sizeof (gint64));
  if (batch->error != NULL || !gb_forest_look_up (batch->forest, column, cells, batch->n_rows, &batch->error))
    gb_batch_fill (batch, GB_NULL, cells);
  return cells;
}

const gint64 *
gb_batch_get (GbBatch *batch, const GbColumn *column)
{
  Cells *known = find_cells (batch, column);

  if (known->move < (known->uses_part ? batch->n_moves : batch->rows_move))
    {
      const guint64 n_part_uses = batch->n_part_uses;

      known->move = batch->n_moves;
      known->result = make_cells (batch, column, known->cells);
      known->uses_part = batch->n_part_uses != n_part_uses;
    }
  batch->n_part_uses += known->uses_part;
  return known->result;
}

guint
gb_batch_get_part (GbBatch *batch)
{
  batch->n_part_uses++;
  return batch->part;
}

static gboolean
is_computed (const GbColumn *column)
{
  return column->compute != NULL || column->compute_for != NULL;
}

static const GbColumn *
find_source (const GbColumn *column)
{
  while (!is_computed (column) && column->from != NULL && column->bits == 0)
    column = column->from;
  return column;
}

gboolean
gb_column_shares_source (const GbColumn *a, const GbColumn *b)
{
  a = find_source (a);
  b = find_source (b);
  return a == b || (!is_computed (a) && !is_computed (b) && a->from == b->from && a->bits == b->bits &&
                    g_strcmp0 (a->stored, b->stored) == 0);
}

const gint64 *
gb_batch_get_source (GbBatch *batch, const GbColumn *column, gint64 *room)
{
  column = find_source (column);
  if (is_computed (column))
    return gb_batch_get (batch, column);

  const gint64 *read = read_unmapped (batch, column);

  if (column->bits == 0)
    return read;
  unpack (column->bits, read, batch->n_rows, room);
  return room;
}

void
gb_batch_map (GbBatch *batch, const GbColumn *column, gint64 *cells, guint32 count)
{
  if (is_computed (column))
    return;
  if (column->from != NULL && column->bits == 0)
    gb_batch_map (batch, column->from, cells, count);
  if (batch->error != NULL || !look_up_and_label (batch, column, cells, count) ||
      (gb_column_has_own_tree (column) &&
       !gb_forest_look_up (batch->forest, column, cells, count, &batch->error)))
    for (guint32 i = 0; i < count; i++)
      cells[i] = GB_NULL;
}

GbRange
gb_batch_get_range (GbBatch *batch)
{
  return batch->view_range;
}

gboolean
gb_batch_lies_in (const GbBatch *batch, GbRange range)
{
  return batch->rows->store != NULL && batch->chunk->extent.start_ns >= range.start_ns &&
         batch->chunk->extent.end_ns <= range.end_ns;
}

gboolean
gb_batch_is_covered (GbBatch *batch)
{
  const GbCoverage *coverage = gb_trace_get_coverage (batch->trace);

  return coverage->gaps->len == 0 && !gb_trace_mixes_cpus (batch->trace) &&
         gb_batch_lies_in (batch, gb_range_intersect (gb_batch_get_range (batch), coverage->span));
}

GPtrArray **
gb_batch_get_state (GbBatch *batch, const GbColumn *column)
{
  return &find_cells (batch, column)->state;
}

void
gb_batch_alias (GbBatch *batch, const GbColumn *column)
{
  batch->alias = gb_batch_get (batch, column);
}

gboolean
gb_batch_check (const GbBatch *batch, GError **error)
{
  if (batch->error != NULL)
    g_propagate_error (error, g_error_copy (batch->error));
  return batch->error == NULL;
}

GB_SIMD void
gb_batch_fill (const GbBatch *batch, gint64 cell, gint64 *cells)
{
  for (guint32 i = 0; i < batch->n_rows; i++)
    cells[i] = cell;
}

GB_SIMD void
gb_batch_copy_if_recorded (GbBatch *batch, const GbColumn *column, const GbColumn *condition, gint64 *cells)
{
  const gint64 *values = gb_batch_get (batch, column);
  const gint64 *conditions = gb_batch_get (batch, condition);

  for (guint32 i = 0; i < batch->n_rows; i++)
    cells[i] = gb_blend (conditions[i] != GB_NULL, values[i], GB_NULL);
}

void
gb_batch_compute_one (GbBatch *batch, gint64 *cells)
{
  gb_batch_fill (batch, 1, cells);
}

GB_SIMD static void
subtract (const gint64 *starts, const gint64 *ends, guint32 n_rows, gint64 *cells)
{
  for (guint32 i = 0; i < n_rows; i++)
    cells[i] = ends[i] - starts[i];
}

static void
hide_across_gaps (const GbBatch *batch, const gint64 *starts, const gint64 *ends, gint64 *cells)
{
  const GArray *gaps = gb_trace_get_coverage (batch->trace)->doubtful;

  for (guint32 i = 0; batch->table->is_paired && gaps->len > 0 && batch->error == NULL && i < batch->n_rows;
       i++)
    if (ends[i] - 1 > starts[i] && gb_ranges_find (gaps, (GbRange){ starts[i] + 1, ends[i] - 1 }) != NULL)
      cells[i] = GB_NULL;
}

static void
compute_whole_duration (GbBatch *batch, gint64 *cells)
{
  const gint64 *starts = gb_batch_get (batch, batch->table->start);
  const gint64 *ends = gb_batch_get (batch, batch->table->end);

  if (batch->error == NULL)
    subtract (starts, ends, batch->n_rows, cells);
  else
    gb_batch_fill (batch, GB_NULL, cells);
  hide_across_gaps (batch, starts, ends, cells);
}

/* Several columns have these cells. */
void
gb_batch_compute_duration (GbBatch *batch, gint64 *cells)
{
  static const GbColumn duration = { .compute = compute_whole_duration };

  gb_batch_alias (batch, &duration);
}

GB_SIMD void
gb_batch_clip_times (GbRange range, const gint64 *starts, const gint64 *ends, guint32 n_rows, gint64 *cells)
{
  for (guint32 i = 0; i < n_rows; i++)
    cells[i] = gb_range_overlap (range, starts[i], ends[i]);
}

void
gb_batch_compute_time_in_view (GbBatch *batch, gint64 *cells)
{
  if (gb_batch_lies_in (batch, gb_batch_get_range (batch)))
    {
      gb_batch_compute_duration (batch, cells);
      return;
    }
  const gint64 *starts = gb_batch_get (batch, batch->table->start);
  const gint64 *ends = gb_batch_get (batch, batch->table->end);

  if (batch->error == NULL)
    gb_batch_clip_times (gb_batch_get_range (batch), starts, ends, batch->n_rows, cells);
  else
    gb_batch_fill (batch, GB_NULL, cells);
  hide_across_gaps (batch, starts, ends, cells);
}

static void
clip_to_computers (GbBatch *batch, GbSpan span, const GbColumn *cpu, gint64 *cells)
{
  const gint64 *starts = gb_batch_get (batch, span.start);
  const gint64 *ends = gb_batch_get (batch, span.end);
  const gint64 *cpus = gb_batch_get (batch, cpu);
  const gint64 *files = gb_batch_get (batch, &gb_column_file_index);

  for (guint32 i = 0; i < batch->n_rows; i++)
    cells[i] = batch->error != NULL
                 ? GB_NULL
                 : gb_coverage_measure_cpu (
                     gb_trace_get_coverage_of_file (batch->trace, files[i]), cpus[i],
                     gb_range_intersect (gb_batch_get_range (batch), (GbRange){ starts[i], ends[i] }));
}

void
gb_batch_clip_to_coverage (GbBatch *batch, GbSpan span, gint64 *cells)
{
  static const GbColumn cpu = { .stored = "cpu" };
  const GbCoverage *coverage = gb_trace_get_coverage (batch->trace);
  const GbRange range = gb_range_intersect (gb_batch_get_range (batch), coverage->span);
  const gint64 *starts = gb_batch_get (batch, span.start);
  const gint64 *ends = gb_batch_get (batch, span.end);
  const gint64 *cpus = coverage->gaps->len > 0 ? gb_batch_get (batch, &cpu) : NULL;

  if (batch->error != NULL)
    gb_batch_fill (batch, GB_NULL, cells);
  else if (gb_trace_mixes_cpus (batch->trace))
    clip_to_computers (batch, span, &cpu, cells);
  else if (cpus == NULL)
    gb_batch_clip_times (range, starts, ends, batch->n_rows, cells);
  else
    for (guint32 i = 0; i < batch->n_rows; i++)
      cells[i] = gb_coverage_measure_cpu (coverage, cpus[i],
                                          gb_range_intersect (range, (GbRange){ starts[i], ends[i] }));
}

void
gb_batch_compute_cpu_time (GbBatch *batch, gint64 *cells)
{
  gb_batch_clip_to_coverage (batch, (GbSpan){ batch->table->start, batch->table->end }, cells);
}
