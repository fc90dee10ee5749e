/* What can be odd about a recording. The import counts each kind and goes on. */
#pragma once

#include <glib.h>

typedef enum
{
  GB_DEFECT_LOST_EVENTS,
  GB_DEFECT_LOST_BUFFERS,
  GB_DEFECT_BUFFER_REPORTS_LOSS,
  GB_DEFECT_CUT_OFF,
  GB_DEFECT_BAD_BUFFER,
  GB_DEFECT_BAD_COMPRESSION,
  GB_DEFECT_BAD_RECORD,
  GB_DEFECT_BAD_TIME,
  GB_DEFECT_BAD_CLOCK,
  GB_DEFECT_SHORT_PAYLOAD,
  GB_DEFECT_TIME_INVERSION,
  GB_DEFECT_NOT_CLOSED,
  GB_DEFECT_RAGGED_START,
  GB_DEFECT_MISSING_END,
  GB_DEFECT_UNKNOWN_THREAD,
  GB_DEFECT_UNDEFINED_STACK_KEY,
  GB_DEFECT_NO_SAMPLE_PERIOD,
  GB_DEFECT_BROKEN_SWITCH_CHAIN,
  GB_DEFECT_BAD_EXTENDED_ITEM,
  GB_DEFECT_LOST_PERF_EVENTS,
  GB_DEFECT_UNREADABLE_LINE,
  GB_DEFECT_ASSUMED_WEIGHT,
  GB_DEFECT_NOT_SYSTEM_WIDE,
  GB_N_DEFECT_KINDS
} GbDefectKind;

typedef struct
{
  GbDefectKind kind;
  guint64 count;
  /* Where it was first found; each may be GB_NULL. */
  gint64 file_offset;
  gint64 cpu;
  gint64 time_ns;
  guint32 source; /* which file of the recording has that offset */
} GbDefect;

/* The name that scripts see. It never changes. */
const char *gb_defect_get_name (GbDefectKind kind);
const char *gb_defect_explain (GbDefectKind kind);
/* Whether data was lost or damaged; the rest are notes. */
gboolean gb_defect_is_damage (GbDefectKind kind);
/* "first at 1.2 s, on CPU 3, in the buffer at byte 65536", or an empty text. */
char *gb_defect_describe_place (const GbDefect *defect);
