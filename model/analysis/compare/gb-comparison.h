/* Joins two pivots by name, one level at a time as it is opened. A row stands for all the nodes of its name
 * on each side: every process of one program, say. One thread at a time may open rows; others may read all of
 * a row but its children. */
#pragma once

#include "model/analysis/compare/gb-compare-pair.h"

/* The numbers of one row in one column. */
typedef enum
{
  GB_COMPARED_BASELINE,
  GB_COMPARED_COMPARISON,
  GB_COMPARED_DIFFERENCE,
  GB_COMPARED_PERCENT, /* of the baseline; empty if that is empty, or is 0 and the comparison is not */
  GB_N_COMPARED
} GbCompared;

typedef enum
{
  GB_ORDER_CHANGE, /* by the size of the difference, whichever its sign; growth first among equals */
  GB_ORDER_GROWTH,
  GB_ORDER_PERCENT,
  GB_ORDER_BASELINE,
  GB_ORDER_COMPARISON,
  GB_ORDER_NAME,
  GB_N_ORDERS
} GbCompareOrder;

typedef struct
{
  gboolean per_second; /* sums and counts are divided by the length of their side's range */
  GbCompareOrder order;
  /* The gb_field_get_expression() of the column that sorts, from g_intern_string(). If it is NULL or no
   * column's, the preset decides. */
  const char *measure;
} GbCompareOptions;

typedef struct GbCompareRow GbCompareRow;

struct GbCompareRow
{
  GbNodeKind kind;
  guint level; /* the field of its key */
  guint depth; /* 0 for the total */
  const char *name;
  guint64 path; /* a hash of the names from the total to here: the same row in any comparison */
  GbCompareRow *parent;
  guint32 n_rows[GB_N_SIDES]; /* of the table */
  gboolean is_idle;           /* any other row leaves out the idle time among its rows */
  gboolean has_idle_rows;
  gboolean is_on_both_sides; /* a process that ran on the side where it has no rows */
  gboolean has_callees;
  gboolean has_children;
  GPtrArray *members[GB_N_SIDES]; /* GbNodes */
  GPtrArray *children;            /* NULL until it is opened */
  GbValue values[];               /* for each data field, and then each side, as the pivots have them */
};

typedef struct
{
  GbComparePair *pair;
  GbCompareOptions options;
  guint measure; /* the field that sorts */
  GbCompareRow *total;
  GPtrArray *rows;
  GStringChunk *names;
} GbComparison;

GbComparison *gb_comparison_new (GbComparePair *pair, const GbCompareOptions *options);
GbComparison *gb_comparison_ref (GbComparison *comparison);
void gb_comparison_unref (GbComparison *comparison);

/* Makes and sorts the children of @row, which may have none. It fails only if it is cancelled. */
gboolean gb_comparison_open (GbComparison *comparison, GbCompareRow *row, GCancellable *cancellable,
                             GError **error);

typedef struct
{
  /* Returns how many of the first children of @row to visit. @place is its own among its siblings. */
  guint32 (*enter) (const GbCompareRow *row, guint32 place, gpointer user_data);
  void (*leave) (const GbCompareRow *row, gpointer user_data); /* may be NULL */
} GbCompareVisitor;

/* Depth first, from the total. */
gboolean gb_comparison_walk (GbComparison *comparison, const GbCompareVisitor *visitor, gpointer user_data,
                             GCancellable *cancellable, GError **error);

/* In base units. On a side that lacks the row, a sum or count is 0, and any other aggregate is empty. */
GbValue gb_comparison_get (const GbComparison *comparison, const GbCompareRow *row, guint field,
                           GbCompared figure);
/* The difference in the measure, with an empty side as 0. */
double gb_comparison_get_change (const GbComparison *comparison, const GbCompareRow *row);
/* Whether @field is shown per second. */
gboolean gb_comparison_is_rate (const GbComparison *comparison, guint field);
/* Whether the rows are samples, and two runs of the same work would often differ this much in @field: by at
 * most two standard deviations of the Poisson counts. */
gboolean gb_comparison_is_noise (const GbComparison *comparison, const GbCompareRow *row, guint field);
/* The one side that has @row, or GB_N_SIDES if both do. A process is on a side if it ran there. */
GbSide gb_compare_row_get_only_side (const GbCompareRow *row);

/* The total and the top rows, idle ones apart, that grew in the measure by more than @percent of the
 * baseline's total. */
GPtrArray *gb_comparison_list_regressions (GbComparison *comparison, double percent);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbComparison, gb_comparison_unref)
