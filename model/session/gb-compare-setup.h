/* What a Compare tab keeps beside its graph, as one text in the tab's state. */
#pragma once

#include "model/analysis/compare/gb-comparison.h"
#include "model/session/gb-workspace.h"

typedef struct
{
  char *paths[GB_N_SIDES];    /* NULL for the window's own trace */
  GbRange ranges[GB_N_SIDES]; /* of no length for the recorded span */
  GbCompareOptions options;
  gboolean keeps_ids;
  /* 0.1.0 kept here whether the flame graph is hidden. Now the graph's display does. */
  gboolean has_display;
  gboolean hides_flame;
} GbCompareSetup;

/* What cannot be read keeps its default. */
void gb_compare_setup_parse (GbCompareSetup *setup, const char *text);
char *gb_compare_setup_to_text (const GbCompareSetup *setup);
void gb_compare_setup_clear (GbCompareSetup *setup);

/* Opens a Compare tab on the preset of @graph or, if that is NULL, of the first recorded table. It compares
 * the workspace's trace, as the baseline, with the one at @path. If @path is NULL, it compares two ranges of
 * the current tab: its highlight and its selection, or the selection and as much time before it, or the two
 * halves of the visible time. */
GbTab *gb_compare_open_tab (GbWorkspace *workspace, GbGraph *graph, const char *path);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GbCompareSetup, gb_compare_setup_clear)
