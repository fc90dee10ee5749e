#pragma once

#include "model/session/gb-workspace.h"

struct _GbWorkspace
{
  GObject parent_instance;
  GbTrace *trace;
  GbLibrary *library;
  const GbTable *const *tables; /* the registry's list that the library and the graphs go by */
  GPtrArray *tabs;
  GbTab *current;
  GArray *notes;
  GPtrArray *applied_presets; /* as the graphs of profiles came with them */
  GbSavedWork *saved_work;    /* NULL until it is started */
  GBytes *packaged_profile;
  char *packaged_panes;
  gboolean is_short_of_room;
  gboolean is_restoring; /* the trace's own tabs, whose symbols may be still to come */
  char *used_files[2];   /* by GbReferenceKind: their paths, a line each */
};

void gb_workspace_remove_notes (GbWorkspace *self, const char *title);
