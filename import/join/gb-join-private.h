/* What the steps of a join share. */
#pragma once

#include "import/core/gb-table-writer.h"
#include "import/join/gb-join.h"

/* One file. */
typedef struct
{
  const GbSetFile *file;
  GbTrace *trace;
  GbStore *store;
  const GbTraceInfo *info;
  const char *format;
  guint64 size_bytes;
  guint64 digest;    /* of all its chunks and pages */
  GArray *processes; /* its own GbProcessRows */

  guint index;
  guint computer;
  gboolean is_copy; /* of an earlier file, so it adds nothing */
  GbAlignment alignment;
  gint64 start_unix_ns; /* its own, in the zone that is assumed for it */
  gint32 utc_offset_s;
  gint64 offset_ns; /* of its time zero */

  GArray *ids[GB_N_CELL_KINDS]; /* for each kind of id, the joined cell of each of its own */
  GbIdMap pages;                /* its own number -> the joined one + 1 */
  guint32 first_source;
  guint64 n_left_out;
  guint8 *repeated_events; /* a bit for each of its events that another file has too; may be NULL */
  guint64 n_repeated_events;
  GbIdMap repeats_by_kind;
} GbJoinPart;

typedef struct
{
  const char *name;
  gboolean is_named;
} GbJoinComputer;

typedef struct
{
  GbTraceBuilder *builder;
  GbJoinPart *parts;
  guint n_parts;
  GArray *computers;      /* GbJoinComputer */
  const GbJoinPart *zero; /* whose time zero is the recording's */
  GStringChunk *texts;
} GbJoin;

static inline GbRange
gb_join_part_move (const GbJoinPart *part, GbRange range)
{
  return (GbRange){ range.start_ns != GB_NULL ? range.start_ns + part->offset_ns : GB_NULL,
                    range.end_ns != GB_NULL ? range.end_ns + part->offset_ns : GB_NULL };
}

/* A start for gb_range_hull(). */
#define GB_EMPTY_HULL ((GbRange){ G_MAXINT64 / 2, -G_MAXINT64 / 2 })

/* The joined form of a @cell of @part. */
static inline gint64
gb_join_part_map (const GbJoinPart *part, GbCellKind kind, gint64 cell)
{
  const GArray *ids = part->ids[kind];

  if (kind == GB_CELL_TIME && cell != GB_NULL)
    return cell + part->offset_ns;
  return ids == NULL ? cell : (guint64) cell < ids->len ? g_array_index (ids, gint64, cell) : GB_NULL;
}

static inline void
gb_join_part_add_id (GbJoinPart *part, GbCellKind kind, gint64 cell)
{
  g_array_append_val (part->ids[kind], cell);
}

static inline gboolean
gb_join_part_repeats_event (const GbJoinPart *part, guint32 row)
{
  return part->repeated_events != NULL && (part->repeated_events[row / 8] >> row % 8 & 1) != 0;
}

static inline gboolean
gb_join_part_assumes (const GbJoinPart *part, GbDefectKind assumption)
{
  return gb_salvage_count (gb_trace_get_salvage (part->trace), assumption) > 0;
}

static inline const char *
gb_join_keep (const GbJoin *join, const char *text)
{
  return text != NULL ? g_string_chunk_insert_const (join->texts, text) : NULL;
}

/* The steps, in their order. */
gboolean gb_join_find_computers (GbJoin *join, GError **error);
gboolean gb_join_place (GbJoin *join, const GbFileSet *set, GError **error);
gboolean gb_join_find_repeated_events (GbJoin *join, GError **error);
gboolean gb_join_add_code (GbJoin *join, GError **error);
gboolean gb_join_add_owners (GbJoin *join, GError **error);
gboolean gb_join_add_lists (GbJoin *join, GError **error);
gboolean gb_join_add_rows (GbJoin *join, GError **error);

/* By their own wall clocks. */
gboolean gb_join_parts_share_events (const GbJoin *join, const GbJoinPart *a, const GbJoinPart *b);
/* Whether two names of processes, either of which may be unknown or cut short, can be the same. */
gboolean gb_process_names_agree (const char *a, const char *b);
/* Whether it has samples or context switches, and whether those are of the whole machine. */
gboolean gb_join_part_has_cpu_time (const GbJoinPart *part);
gboolean gb_join_part_sees_all_cpus (const GbJoinPart *part);
/* Writes a table of gb-joined.h, with a row for each id of @kind. */
void gb_join_write_origins (const GbJoin *join, GbCellKind kind, const char *table);
