/* One trace in the list of a folder. */
#pragma once

#include <gtk/gtk.h>

#include "app/cli/gb-each.h"

typedef enum
{
  GB_FOLDER_TRACE,
  GB_FOLDER_VERDICT,
  GB_FOLDER_ISSUES,
  GB_FOLDER_TOP_ISSUE,
  GB_FOLDER_BUSY,
  GB_FOLDER_LENGTH,
  GB_FOLDER_COMPUTER,
  GB_FOLDER_BUILD,
  GB_FOLDER_DATE,
  GB_N_FOLDER_COLUMNS
} GbFolderColumn;

#define GB_TYPE_FOLDER_ROW (gb_folder_row_get_type ())
G_DECLARE_FINAL_TYPE (GbFolderRow, gb_folder_row, GB, FOLDER_ROW, GObject)

struct _GbFolderRow
{
  GObject parent_instance;

  char *path;
  char *texts[GB_N_FOLDER_COLUMNS];
  double ranks[GB_N_FOLDER_COLUMNS]; /* they sort before the texts do */
  char *issues;                      /* a line for each; may be NULL */
  gboolean is_damaged;
  gboolean is_urgent;
};

/* The answer of @trace is a summary. It is named from @folder on. Any thread may call this. */
GbFolderRow *gb_folder_row_new (const GbEachTrace *trace, const char *folder);
/* Equal rows are always in the order of their names. */
int gb_folder_row_compare (const GbFolderRow *a, const GbFolderRow *b, GbFolderColumn column,
                           gboolean is_largest_first);

/* @path from @folder on, for people. */
char *gb_folder_name_trace (const char *path, const char *folder);
