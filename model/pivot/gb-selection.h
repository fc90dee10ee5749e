/* The selected rows of a table, kept by path so that they survive zoom, sort and filter. */
#pragma once

#include "model/pivot/gb-outline.h"

typedef struct
{
  GbIdMap paths;
  gboolean inverted; /* Select All, which must not cost a key for each of ten million rows */
  /* From a histogram, in place of paths: the rows, idle ones apart, whose cell is from the one to the other.
   */
  const GbColumn *column; /* NULL for none */
  gint64 least;
  gint64 most;
} GbSelection;

/* Chooses such rows. */
typedef struct
{
  GbLabeler labeler;
  const GbSelection *selection;
  const GbLabeler *next; /* may be NULL */
} GbValueLabeler;

GbValueLabeler gb_selection_label_values (const GbSelection *selection, const GbLabeler *next);
gboolean gb_selection_is_empty (const GbSelection *selection);

static inline gboolean
gb_selection_has (const GbSelection *selection, guint64 path)
{
  return (gb_id_map_get (&selection->paths, path) != 0) != selection->inverted;
}

void gb_selection_set (GbSelection *selection, guint64 path, gboolean selected);
void gb_selection_copy (GbSelection *to, const GbSelection *from);
void gb_selection_clear (GbSelection *selection);
gboolean gb_selection_equal (const GbSelection *a, const GbSelection *b);

/* Calls @func for each selected line that is not under another, so that no row is met twice. */
typedef void (*GbLineFunc) (const GbLine *line, gpointer user_data);

void gb_selection_foreach_outermost (const GbSelection *selection, const GbOutline *outline, GbLineFunc func,
                                     gpointer user_data);

/* Gives @func the cells of all the table's rows that are selected, or lie under a selected line. The blocks
 * have no labels. */
gboolean gb_selection_read (const GbSelection *selection, const GbOutline *outline,
                            const GbColumn *const *columns, guint n_columns, GbBlockFunc func,
                            gpointer user_data, GCancellable *cancellable, GError **error);

/* A filter that keeps the selected rows. NULL if there are none, or more than a query should list. */
char *gb_selection_to_query (const GbSelection *selection, const GbOutline *outline);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GbSelection, gb_selection_clear)
