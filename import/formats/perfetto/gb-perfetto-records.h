/* The types of the records that wait to be applied, and the data of those that come from ftrace. */
#pragma once

#include "import/formats/perfetto/gb-record-sorter.h"

typedef enum
{
  GB_QUEUED_FTRACE, /* the detail of these four is the CPU */
  GB_QUEUED_SCHEDULING,
  GB_QUEUED_LOSS,
  GB_QUEUED_BUNDLE,
  GB_QUEUED_TRACK_EVENT,
  GB_QUEUED_SAMPLE,
  GB_QUEUED_LOG,
  GB_QUEUED_PACKET, /* the detail is the number of the packet's field, and the data its bytes */
} GbQueuedType;

typedef struct
{
  guint32 tid;
  guint32 number; /* of its field in FtraceEvent */
  guint8 body[];
} GbQueuedFtrace;

/* A switch or a wake. What a compact one lacks is GB_NO_ID, and is then known from the switch before. */
typedef struct
{
  guint32 author; /* a tid */
  guint32 tid;
  const char *name; /* these two may be NULL */
  const char *author_name;
  guint16 state; /* of a wake, its flags */
  guint8 kind;
  guint8 priority;
  guint32 author_priority;
} GbQueuedScheduling;

/* The one byte of a loss. */
typedef enum
{
  GB_LOSS_POSSIBLE,
  GB_LOSS_CERTAIN,
  GB_LOSS_DAMAGED_EVENT,
} GbQueuedLoss;

/* It stands for all its events, and has the time of the first. */
typedef struct
{
  gint64 last_ns;
  guint64 shift_ns; /* from a timestamp to the trace's clock */
  gint64 offset;    /* in the file; GB_NULL if its bytes follow, with their slack */
  guint32 size;
  guint32 compact_start; /* within it */
  guint32 compact_size;
  guint8 bytes[];
} GbQueuedBundle;
