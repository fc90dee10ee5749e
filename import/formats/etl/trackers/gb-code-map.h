/* Finds what code lay at an address, in a process, at a time. It serves for images and for generated methods.
 */
#pragma once

#include "import/formats/etl/file/gb-record.h"

typedef struct
{
  guint32 process; /* GB_NO_ID for the kernel */
  guint32 code;    /* the caller's own id */
  guint64 base;
  guint64 limit;
  gint64 start_ns; /* G_MININT64 and G_MAXINT64 outside the recording */
  gint64 end_ns;
} GbCodeRange;

typedef enum
{
  GB_CODE_THERE_THEN,
  GB_CODE_THERE_THEN_OR_NEXT, /* a process's first thread starts before its program is mapped */
} GbCodeMatch;

typedef struct GbCodeMap GbCodeMap;

/* Sorts @ranges, whose processes are stored ids, and keeps a reference to them. */
GbCodeMap *gb_code_map_new (GArray *ranges);
void gb_code_map_free (GbCodeMap *map);

/* NULL if nothing was there. */
const GbCodeRange *gb_code_map_find (const GbCodeMap *map, guint32 process, guint64 address, gint64 time_ns,
                                     GbCodeMatch match);
