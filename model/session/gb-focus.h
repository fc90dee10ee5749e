/* The row, the thread and the wait that the selected rows stand for, which is what the user can ask about. */
#pragma once

#include "model/pivot/gb-selection.h"

/* Cells, each of which may be GB_NULL. */
typedef struct
{
  gint64 thread;
  GbRange extent; /* of the selected rows */
  guint32 n_waits;
  GbRange wait; /* the longest in the range; an idle wait only if there is no other */
  gint64 waker;
  gint64 evidence;
  gint64 row;           /* of the table, if just one is selected */
  gint64 schema;        /* that the selected rows share; with none selected, that all do */
  gint64 process;       /* the title that the selected rows share */
  gint64 file;          /* that they share, in a set */
  gboolean is_inferred; /* the waker */
  /* Of the wait that is longest in full, if that is another. */
  gint64 longer_ns;
  gint64 longer_in_range_ns;
  gboolean is_longer_idle;
} GbFocus;

#define GB_NO_FOCUS                                                                                          \
  ((GbFocus){ GB_NULL, .waker = GB_NULL, .evidence = GB_NULL, .row = GB_NULL, .schema = GB_NULL,             \
              .process = GB_NULL, .file = GB_NULL })

/* @picked is the path of one row that stands in for @selection, or 0. Waits are compared within @range. */
gboolean gb_focus_find (GbFocus *focus, const GbOutline *outline, const GbSelection *selection,
                        guint64 picked, GbRange range, GCancellable *cancellable, GError **error);

/* "app.exe (100): 101 waited 1.068 s, until tool.exe (200): 201 readied it." It must have a thread. */
char *gb_focus_describe (const GbFocus *focus, GbTrace *trace);
