/* .NET methods: the runtime logs where it put each one's code, as it compiles it and in a rundown. */
#pragma once

#include "import/formats/etl/trackers/gb-etw-import.h"

typedef struct
{
  const char *name; /* "Namespace.Class::Method"; equal names are one pointer */
  guint32 module;   /* the stored id of its assembly's file, or GB_NO_ID */
} GbMethod;

GbMethodTracker *gb_method_tracker_new (GbEtwImport *etw);
void gb_method_tracker_free (GbMethodTracker *tracker);

/* Takes any record that is not the kernel's. */
void gb_method_tracker_add (GbMethodTracker *tracker, const GbRecord *record);
void gb_method_tracker_finish (GbMethodTracker *tracker);

/* After finishing. @process is a stored id, or GB_NO_ID. NULL if no method was there. */
const GbMethod *gb_method_tracker_find (const GbMethodTracker *tracker, guint32 process, guint64 address,
                                        gint64 time_ns);
