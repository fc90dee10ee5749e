/* Finds the events of a log: by its index, or if that is lost by going from one to the next. */
#pragma once

#include "import/core/gb-cursor.h"
#include "import/formats/procmon/gb-pml-log.h"

/* The status of an operation that never completed. */
#define GB_PML_STATUS_PENDING 0x103

typedef enum
{
  GB_PML_PROCESS = 1,
  GB_PML_REGISTRY,
  GB_PML_FILE_SYSTEM,
  GB_PML_PROFILING,
  GB_PML_NETWORK,
} GbPmlClass;

/* The bytes are valid until the next event is read. */
typedef struct
{
  const GbPmlLog *log;
  guint64 file_offset;
  guint32 process_index;
  guint32 tid;
  GbPmlClass event_class;
  guint16 operation;
  guint32 status;
  gint64 time_ns;
  gint64 duration_ns; /* GB_NULL if it never completed */
  GbCursor stack;     /* pointers, the innermost first */
  GbCursor request;
  GbCursor reply; /* what its completion added; with no data if nothing */
} GbPmlEvent;

typedef struct GbPmlReader GbPmlReader;

/* The time of the first event, even if its own is damaged; 0 if there is none. It counts no defects. */
gint64 gb_pml_find_first_ticks (const GbPmlLog *log, GCancellable *cancellable);

/* The log's `first_ticks` must be set, and be no more than half of GB_TIME_LIMIT after @zero_ticks. */
GbPmlReader *gb_pml_reader_new (const GbPmlLog *log, gint64 zero_ticks, GCancellable *cancellable);
void gb_pml_reader_free (GbPmlReader *reader);

/* FALSE at the end, and on a failure or cancellation, which gb_pml_reader_check() then gives. */
gboolean gb_pml_reader_next (GbPmlReader *reader, GbPmlEvent *event);
gboolean gb_pml_reader_check (const GbPmlReader *reader, GError **error);
double gb_pml_reader_get_progress (const GbPmlReader *reader);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbPmlReader, gb_pml_reader_free)
