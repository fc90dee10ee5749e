/* One trace's share of a merged pivot, in a form that needs no trace and can be kept in a file.
 *
 * Its nodes are in preorder, so the innermost ones below a node, its leaves, are a stretch. Only leaves have
 * aggregates: partial results where those can merge, and otherwise the cells themselves, as words. */
#pragma once

#include "model/analysis/many/gb-merge-plan.h"

/* A word for the cell, and two for its time. */
#define GB_WORDS_PER_PEAK_CELL 3

typedef struct
{
  guint32 name; /* where it starts among the texts; what it is matched by follows it */
  guint32 end;  /* the first node that is not below it */
  guint32 first_leaf;
  guint32 n_rows;
  guint32 n_work_rows;
  guint16 level;
  guint8 kind; /* a GbNodeKind */
  guint8 has_callees : 1;
  guint8 is_idle : 1;
  guint8 is_text : 1;
} GbPartNode;

/* It points into the GVariant that it was read from. */
typedef struct
{
  double cpu_time_ns; /* what its CPU shares are shares of; negative if it lacks the table */
  double covered_ns;  /* how much of that it has rows for, if it has only some processes; else negative */
  const char *texts;
  const GbPartNode *nodes; /* the root first, and one more after the last */
  const double *weights;   /* for each leaf: the field that weighs the rows, without idle time */
  const guint8 *partials;  /* a GbPartial for each leaf and data field, unaligned */
  const guint64 **words;   /* for each data field */
} GbPivotPart;

GVariant *gb_pivot_part_make (const GbMergePlan *merge, GbTrace *trace, GbRange range, GError **error);

void gb_pivot_part_read (GbPivotPart *part, GVariant *variant);
void gb_pivot_part_clear (GbPivotPart *part);

/* Whether a leaf's partial result is only the start and the number of its words. */
static inline gboolean
gb_aggregate_needs_words (GbAggregate aggregate)
{
  return aggregate >= GB_AGGREGATE_UNIQUE && aggregate != GB_AGGREGATE_WEIGHTED;
}

/* The words of a percentile order as their numbers do. This gives the number back. */
GbValue gb_pivot_part_decode_rank (GbType type, guint64 word);
