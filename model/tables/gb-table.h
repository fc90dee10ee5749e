/* A table is a list of typed columns. Every cell is a 64-bit integer, or GB_NULL; the type says what it
 * means. Nothing outside a table's own definition knows it by name. */
#pragma once

#include "model/trace/gb-trace.h"

typedef enum
{
  GB_TYPE_TEXT, /* an id in the trace's strings */
  GB_TYPE_TREE, /* a node of the column's GbTree */
  GB_TYPE_ID,   /* a number that names something, shown without digit grouping */
  GB_TYPE_HEX,  /* unsigned */
  GB_TYPE_NUMBER,
  GB_TYPE_TIMESTAMP,
  GB_TYPE_DURATION,
  GB_TYPE_SIZE,
  GB_TYPE_CPU_SHARE,    /* nanoseconds, shown as a percentage of the view's length times the CPUs */
  GB_TYPE_PARENT_SHARE, /* an amount, shown as a percentage of the parent row's */
} GbType;

typedef enum
{
  GB_AGGREGATE_NONE,
  GB_AGGREGATE_SUM,
  GB_AGGREGATE_AVERAGE,
  GB_AGGREGATE_MIN,
  GB_AGGREGATE_MAX,
  GB_AGGREGATE_COUNT,
  GB_AGGREGATE_UNIQUE,
  GB_AGGREGATE_PEAK,
  GB_N_AGGREGATES
} GbAggregate;

typedef struct GbBatch GbBatch;

typedef struct
{
  const char *name; /* WPA's. Queries, profiles and scripts use it, so it is never translated. */
  const char *guid;
  GbType type;
  const char *help;

  /* Either a stored column, which look-ups or labels may map, or a computed one. */
  const char *stored;
  GbLookup lookups[2];
  const char *const *labels; /* NULL-terminated */
  void (*compute) (GbBatch *batch, gint64 *cells);

  gboolean is_spread; /* an amount that accrues over the row's time in view, not at an instant */
  GbAggregate usual_aggregate;
  gint32 usual_width;
} GbColumn;

typedef struct
{
  const char *name;
  const char *guid;
  const char *category;
  const char *help;
  const char *record_command; /* how to record a trace that has this table */
  const char *stored;
  const GbColumn *columns;
  guint n_columns;

  /* When each row lasts, which decides whether it is in view. */
  const GbColumn *start;
  const GbColumn *end;
  /* Non-zero for the rows of an idle machine, which charts start without. May be NULL. */
  const GbColumn *idle;
} GbTable;

/* NULL-terminated. */
const GbTable *const *gb_tables_list (void);
const GbTable *gb_tables_find_by_guid (const char *guid);
/* These two forgive case, spaces and hyphens, and otherwise fail with the nearest valid name. */
const GbTable *gb_tables_find (const char *name, GError **error);
const GbColumn *gb_table_find_column (const GbTable *table, const char *name, GError **error);
const GbColumn *gb_table_find_column_by_guid (const GbTable *table, const char *guid);

guint32 gb_table_count_rows (const GbTable *table, const GbTrace *trace);
/* A sentence for a table with no rows, saying what to record. */
char *gb_table_explain_absence (const GbTable *table);

static inline gboolean
gb_type_is_numeric (GbType type)
{
  return type != GB_TYPE_TEXT && type != GB_TYPE_TREE;
}

static inline gboolean
gb_type_is_share (GbType type)
{
  return type == GB_TYPE_CPU_SHARE || type == GB_TYPE_PARENT_SHARE;
}

const char *gb_type_get_name (GbType type);

/* "sum", as the command line writes it; "" for none. */
const char *gb_aggregate_get_name (GbAggregate aggregate);
/* "Sum", translated. */
const char *gb_aggregate_get_label (GbAggregate aggregate);
gboolean gb_aggregate_suits (GbAggregate aggregate, GbType type);
GbType gb_aggregate_get_result_type (GbAggregate aggregate, GbType type);
