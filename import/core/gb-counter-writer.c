#include "import/core/gb-counter-writer.h"

#include <math.h>

#include "import/core/gb-table-writer.h"
#include "model/base/gb-hash.h"
#include "model/tables/gb-stored-slices.h"

enum
{
  NAME = GB_N_ROW_CELLS,
  CATEGORY,
  UNIT,
  CPU,
  VALUE,
  IS_REAL,
  CHANGE,
  IS_CHANGE_REAL,
  N_CELLS
};

typedef struct
{
  GbRange time;
  gint64 value;
  guint32 series;
  gboolean is_real;
} Row;

typedef struct
{
  GbCounter counter;
  guint64 last_row;
  gboolean has_rows;
  gboolean has_written;
  Row written; /* the latest that is in the table */
} Series;

struct GbCounterWriter
{
  GbTraceBuilder *builder;
  GbSpool *rows;
  GArray *series;
  GbIdMap numbers; /* hash of a counter -> 1 + its index */
};

GbCounterWriter *
gb_counter_writer_new (GbTraceBuilder *builder)
{
  const GbCounterWriter writer = { builder, gb_spool_new (builder->options->cancellable, sizeof (Row)),
                                   g_array_new (FALSE, FALSE, sizeof (Series)) };

  return g_memdup2 (&writer, sizeof writer);
}

void
gb_counter_writer_free (GbCounterWriter *writer)
{
  gb_spool_free (writer->rows);
  g_array_unref (writer->series);
  gb_id_map_clear (&writer->numbers);
  g_free (writer);
}

guint32
gb_counter_writer_find_series (GbCounterWriter *writer, const GbCounter *counter)
{
  guint32 *number = gb_id_map_slot (&writer->numbers, gb_hash (counter, sizeof *counter, 0));

  if (*number == 0)
    *number = g_array_append_vals (writer->series, &(Series){ *counter }, 1)->len;
  return *number - 1;
}

static inline void
add_row (GbCounterWriter *writer, guint32 number, gint64 time_ns, gint64 value, gboolean is_real)
{
  Series *series = &g_array_index (writer->series, Series, number);
  guint32 words[2];

  memcpy (words, &time_ns, sizeof words);
  for (guint i = 0; series->has_rows && i < G_N_ELEMENTS (words); i++)
    gb_spool_patch (writer->rows, series->last_row, offsetof (Row, time.end_ns) + i * sizeof *words,
                    words[i]);
  *(Row *) gb_spool_add (writer->rows, &series->last_row) =
    (Row){ { time_ns, GB_NULL }, value, number, is_real };
  series->has_rows = TRUE;
}

void
gb_counter_writer_add_to_series (GbCounterWriter *writer, guint32 series, gint64 time_ns, gint64 value)
{
  add_row (writer, series, time_ns, value, FALSE);
}

void
gb_counter_writer_add (GbCounterWriter *writer, const GbCounter *counter, gint64 time_ns, gint64 value)
{
  gb_counter_writer_add_to_series (writer, gb_counter_writer_find_series (writer, counter), time_ns, value);
}

void
gb_counter_writer_add_real (GbCounterWriter *writer, const GbCounter *counter, gint64 time_ns, double value)
{
  gint64 bits;

  memcpy (&bits, &value, sizeof value);
  if (isfinite (value))
    add_row (writer, gb_counter_writer_find_series (writer, counter), time_ns, bits, TRUE);
}

static double
get_real (const Row *row)
{
  double real;

  memcpy (&real, &row->value, sizeof real);
  return row->is_real ? real : (double) row->value;
}

static void
fill_change (Series *series, const Row *row, gint64 *cells)
{
  const double change = get_real (row) - get_real (&series->written);

  if (!series->has_written)
    cells[CHANGE] = cells[IS_CHANGE_REAL] = GB_NULL;
  else if (row->is_real || series->written.is_real ||
           __builtin_sub_overflow (row->value, series->written.value, &cells[CHANGE]))
    {
      memcpy (&cells[CHANGE], &change, sizeof change);
      cells[IS_CHANGE_REAL] = TRUE;
    }
  series->has_written = TRUE;
  series->written = *row;
}

gboolean
gb_counter_writer_finish (GbCounterWriter *writer, gint64 end_ns, GError **error)
{
  static const GbTableWriterColumn columns[N_CELLS] = {
    [NAME] = { "name", GB_CELL_TEXT },
    [CATEGORY] = { "category", GB_CELL_TEXT },
    [UNIT] = { "unit", GB_CELL_TEXT },
    [CPU] = { "cpu" },
    [VALUE] = { "value" },
    [IS_REAL] = { "is_real" },
    [CHANGE] = { "change" },
    [IS_CHANGE_REAL] = { "is_change_real" },
  };
  static const GbTableWriterSchema schema = { GB_COUNTER_VALUE_TABLE, columns, N_CELLS };
  const GArray *threads = writer->builder->threads;
  GbTableWriter *table = gb_table_writer_new (writer->builder, &schema, NULL);

  for (const Row *row; (row = gb_spool_next (writer->rows)) != NULL;)
    {
      Series *series = &g_array_index (writer->series, Series, row->series);
      const GbCounter *counter = &series->counter;
      gint64 cells[N_CELLS] = { row->time.start_ns, row->time.end_ns, [NAME] = counter->name,
                                counter->category,  counter->unit,    counter->cpu,
                                row->value,         row->is_real };

      if (cells[GB_ROW_END] == GB_NULL && counter->owner.thread < threads->len)
        cells[GB_ROW_END] = g_array_index (threads, GbThreadRow, counter->owner.thread).life.end_ns;
      if (cells[GB_ROW_END] == GB_NULL)
        cells[GB_ROW_END] = end_ns;
      fill_change (series, row, cells);
      gb_track_owner_fill (counter->owner, writer->builder, cells);
      gb_table_writer_write (table, cells);
    }
  return gb_spool_check (writer->rows, error);
}
