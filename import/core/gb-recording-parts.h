#pragma once

#include "model/base/gb-range.h"

/* Tells the files of one recording from separate recordings that lie in one folder or archive. */

/* What would count twice if two files had it for the same time. */
typedef enum
{
  GB_HOLDS_SAMPLES = 1 << 0,
  GB_HOLDS_SWITCHES = 1 << 1,
  GB_HOLDS_OPERATIONS = 1 << 2,
} GbHoldings;

typedef struct
{
  const char *name;
  const char *session;
  GbRange range;
  GbHoldings holdings;
  GbRange busy;        /* from the first such event to the last */
  const char *copy_of; /* the name of a file that has many of the same records, or NULL */
} GbRecordingPart;

/* Sorts @parts, and fails with two of their names unless they are of one recording. */
gboolean gb_recording_parts_check (GArray *parts, GError **error);
