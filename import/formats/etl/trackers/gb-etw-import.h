/* The trackers that turn kernel events into tables: one for each topic, reaching each other through here.
 * Each takes records in time order, and writes its tables in a last step, when everything is known. */
#pragma once

#include "import/core/gb-table-writer.h"
#include "import/formats/etl/file/gb-etl-buffer.h"

typedef struct GbEventTracker GbEventTracker;
typedef struct GbImageTracker GbImageTracker;
typedef struct GbMachineTracker GbMachineTracker;
typedef struct GbMethodTracker GbMethodTracker;
typedef struct GbProcessTracker GbProcessTracker;
typedef struct GbResources GbResources;
typedef struct GbSampleTracker GbSampleTracker;
typedef struct GbSpanTracker GbSpanTracker;
typedef struct GbStackTable GbStackTable;
typedef struct GbStackTracker GbStackTracker;
typedef struct GbSwitchTracker GbSwitchTracker;

typedef struct
{
  const GbEtlHeader *header;
  GbTraceBuilder *builder; /* all its gaps are known before the last step */
  GbLateCells late_cells;
  GbSpanTracker *span;
  GbEventTracker *events;
  GbMachineTracker *machine;
  GbProcessTracker *processes;
  GbImageTracker *images;
  GbMethodTracker *methods;
  GbStackTable *stack_table;
  GbStackTracker *stacks;
  GbSampleTracker *samples;
  GbSwitchTracker *switches;
  GbResources *resources;
} GbEtwImport;

/* The arguments must outlive it. */
GbEtwImport *gb_etw_import_new (const GbEtlHeader *header, GbTraceBuilder *builder);
void gb_etw_import_free (GbEtwImport *etw);

void gb_etw_import_add_all (GbEtwImport *etw, const GbEtlRecordRef *refs, guint count);
gboolean gb_etw_import_finish (GbEtwImport *etw, GError **error);

static inline void
gb_etw_import_note (const GbEtwImport *etw, GbDefectKind kind, const GbRecord *record)
{
  gb_defect_counts_add (
    etw->builder->defect_counts,
    (GbDefect){ kind, 1, (gint64) record->buffer_offset, record->cpu, record->time_ns, record->source });
}

/* For ticks inside a payload: the files of one recording may each have their own clock. */
static inline const GbClock *
gb_etw_import_get_clock (const GbEtwImport *etw, const GbRecord *record)
{
  return &etw->header->clocks[record->source];
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbEtwImport, gb_etw_import_free)
