/* Decodes the events of an ftrace bundle. It has three lists, each in time order unless something is amiss:
 * the switches and the wakes that are packed in columns, and the whole events. */
#pragma once

#include "import/formats/perfetto/gb-perfetto-records.h"
#include "import/formats/perfetto/gb-proto.h"

/* So many bytes after a bundle may be loaded, which spares a check for each byte. */
#define GB_FTRACE_SLACK 32

/* The fields of FtraceEvent. */
enum
{
  GB_FTRACE_TIME = 1,
  GB_FTRACE_TID = 2,
  GB_FTRACE_PRINT = 3,
  GB_FTRACE_SWITCH = 4,
  GB_FTRACE_FLAGS = 5,
  GB_FTRACE_CPU_FREQUENCY = 11,
  GB_FTRACE_CPU_IDLE = 13,
  GB_FTRACE_WAKEUP = 17,
  GB_FTRACE_WAKING = 20,
  GB_FTRACE_WAKEUP_NEW = 114,
  GB_FTRACE_NEW_TASK = 235,
  GB_FTRACE_RENAME = 236,
  GB_FTRACE_EXIT = 238,
  GB_FTRACE_GENERIC = 327,
  GB_FTRACE_GPU_FREQUENCY = 332,
  GB_FTRACE_GPU_MEMORY = 340,
};

/* Keeps one copy of each thread's name. It is for one thread at a time. */
typedef struct GbThreadNames GbThreadNames;

GbThreadNames *gb_thread_names_new (void);
void gb_thread_names_free (GbThreadNames *names);

/* Events of one time are applied in this order. */
typedef enum
{
  GB_FTRACE_LIST_SWITCHES,
  GB_FTRACE_LIST_WAKES,
  GB_FTRACE_LIST_EVENTS,
  GB_N_FTRACE_LISTS
} GbFtraceListKind;

/* What the times of a bundle's lists tell. It starts zeroed. */
typedef struct
{
  guint64 n_events;
  guint64 first; /* the earliest timestamp that starts a list, and the latest that ends one */
  guint64 last;
  gboolean is_irregular; /* a list is out of order, or does not begin and end with a whole event */
} GbFtraceSurvey;

/* Adds each GbProtoField of @bundle that is no event to @others. */
void gb_ftrace_survey_events (GbFtraceSurvey *survey, GbProtoField bundle, GArray *others);
void gb_ftrace_survey_columns (GbFtraceSurvey *survey, GbProtoField compact);

/* Sets @records to the events of one list, with their timestamps as they are, and with no detail or order. A
 * malformed event gives a loss. FALSE if the bundle itself is malformed. */
gboolean gb_ftrace_decode (GbFtraceListKind kind, GbProtoField bundle, GbProtoField compact,
                           GbThreadNames *names, GbRecordBlock *records);
