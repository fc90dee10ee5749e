/* Writes the table Counters. Values come in time order. Texts are cells of the builder's `texts`. */
#pragma once

#include "import/core/gb-slice-writer.h"

/* Values are of the same counter if all of this is equal. */
typedef struct
{
  GbTrackOwner owner;
  gint64 name;
  gint64 category;
  gint64 unit;
  gint64 cpu;       /* may be GB_NULL */
  guint64 instance; /* any number that tells counters of one name apart */
} GbCounter;

typedef struct GbCounterWriter GbCounterWriter;

GbCounterWriter *gb_counter_writer_new (GbTraceBuilder *builder);
void gb_counter_writer_free (GbCounterWriter *writer);

void gb_counter_writer_add (GbCounterWriter *writer, const GbCounter *counter, gint64 time_ns, gint64 value);
/* The same in two steps, for a counter with many values. */
guint32 gb_counter_writer_find_series (GbCounterWriter *writer, const GbCounter *counter);
void gb_counter_writer_add_to_series (GbCounterWriter *writer, guint32 series, gint64 time_ns, gint64 value);
/* A value that is not finite is left out. */
void gb_counter_writer_add_real (GbCounterWriter *writer, const GbCounter *counter, gint64 time_ns,
                                 double value);
/* Call it once the builder has all threads, and before gb_trace_builder_finish(). The last values stand until
 * @end_ns, or until their thread ends. */
gboolean gb_counter_writer_finish (GbCounterWriter *writer, gint64 end_ns, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbCounterWriter, gb_counter_writer_free)
