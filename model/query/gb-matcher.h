/* Tests rows against a query. It remembers its verdict on each distinct text, so it serves one thread.
 *
 * Text is compared without regard to case. A term on a stack holds if it holds for any frame, unless its
 * value starts with [Root]: then := names one whole stack, and :~< a frame with everything that it calls.
 * In a tree that has no [Root], that word stands above the top nodes, and alone it names all of them.
 * A value that starts with the head of a walk (gb-walk.h) is a path too, of the frames in that order.
 * A frame that is written "module!*" is any of that module, and "module!**" is a whole run of them. */
#pragma once

#include "model/query/gb-query.h"
#include "model/table/gb-batch.h"

typedef struct GbMatcher GbMatcher;

/* @query, @trace, and the forest of the first rows that it tests must outlive it.
 * NULL if @query is, or if it tests only columns that the table lacks. */
GbMatcher *gb_matcher_new (const GbQuery *query, GbTrace *trace, GbRange range);
void gb_matcher_free (GbMatcher *matcher);

/* Sets one byte for each row of @batch to 1 or 0. A regular expression that gives up fails the batch. */
void gb_matcher_test_batch (GbMatcher *matcher, GbBatch *batch, guint8 *matches);
/* For a single term, without its negation. */
gboolean gb_matcher_test_text (GbMatcher *matcher, const char *text);

typedef struct
{
  gint64 cell;
  /* Only for a frame under a walk that is not plain. */
  char *walk_path; /* as a query writes it; the matcher frees it */
  gboolean is_first_frame;
} GbGroupCell;

/* Gives the cell that all of a group's rows have in the column of @term; FALSE if they differ. */
typedef gboolean (*GbGroupCellFunc) (const GbQuery *term, GbGroupCell *cell, gpointer user_data);

/* The group's key is that of @key_number, from 1, among those named @series_name. The answers hold only if
 * gb_query_check() passes afterwards. */
gboolean gb_matcher_test_group (GbMatcher *matcher, GbForest *forest, const char *series_name,
                                guint key_number, GbGroupCellFunc get_cell, gpointer user_data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbMatcher, gb_matcher_free)
