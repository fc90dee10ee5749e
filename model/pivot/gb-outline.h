/* The lines that a table shows: a pivot's visible nodes in order, each followed by its rows if those are
 * shown. The cells of rows are read only when they are asked for. An outline is immutable. */
#pragma once

#include "model/pivot/gb-pivot.h"
#include "model/pivot/gb-row-pages.h"
#include "model/query/gb-query.h"

#define GB_NO_LINE G_MAXUINT32

/* What the user did to a row's expander, by the row's path. With no mark, the preset's query decides. */
typedef enum
{
  GB_EXPANSION_UNMARKED,
  GB_EXPANSION_OPEN,
  GB_EXPANSION_CLOSED,
  GB_EXPANSION_ALL_OPEN
} GbExpansion;

typedef struct
{
  GbNode *node;
  guint32 line;
  guint32 parent; /* an entry, or GB_NO_LINE */
  guint32 n_rows; /* shown below it */
  guint16 indent; /* within its tree column */
  guint is_open : 1;
  guint is_only_callee : 1; /* so it is not indented */
  guint has_expander : 1;
} GbEntry;

typedef struct
{
  GbPivot *pivot;
  GbEntry *entries;
  guint32 n_entries;
  guint32 n_lines;
  GbRowPages *pages;
} GbOutline;

/* One line: a node's own, or that of a row in it. */
typedef struct
{
  const GbEntry *entry; /* NULL for a row of a table with no keys */
  const GbNode *node;
  gboolean is_row;
  guint32 row; /* in the table */
  guint64 path;
  GbRowPages *pages; /* that have the row's cells, at its number; if NULL, each is read by itself */
  guint32 number;
} GbLine;

/* Opens the nodes that it shows. @initially_open may be NULL. */
GbOutline *gb_outline_new (GbPivot *pivot, const GbIdMap *expansion, const GbQuery *initially_open,
                           GCancellable *cancellable, GError **error);
GbOutline *gb_outline_ref (GbOutline *outline);
void gb_outline_unref (GbOutline *outline);

GbLine gb_outline_get_line (const GbOutline *outline, guint32 line);
/* The index of the first entry after those under @entry, which may be NULL for the root. */
guint32 gb_outline_find_end (const GbOutline *outline, const GbEntry *entry);
/* These give a line, or GB_NO_LINE. */
guint32 gb_outline_find (const GbOutline *outline, guint64 path);
/* With a NULL @entry, among the top rows. An idle row is the last choice. */
guint32 gb_outline_find_heaviest_child (const GbOutline *outline, const GbEntry *entry);
/* The line that @line of @old has in @outline; if it is gone, that of its nearest ancestor. */
guint32 gb_outline_follow (const GbOutline *outline, const GbOutline *old, guint32 line);

/* Appends what @line shows in @field of @layout, which groups as the pivot's does. Keys show only at their
 * own level. */
void gb_line_append_cell (const GbPivot *pivot, const GbLayout *layout, const GbLine *line, guint field,
                          GbNotation notation, GString *out);
GbValue gb_line_get_value (const GbPivot *pivot, const GbLine *line, guint field);
/* When the row of @line counts as active. */
GbRange gb_line_get_span (const GbPivot *pivot, const GbLine *line);
/* Without an aggregate, a group has the value of its only row, or the text that all of its rows share. */
gboolean gb_line_has_value (const GbPivot *pivot, const GbLine *line, guint field);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbOutline, gb_outline_unref)
