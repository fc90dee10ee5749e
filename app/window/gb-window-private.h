#pragma once

#include "app/window/gb-loader.h"
#include "app/window/gb-window.h"
#include "app/window/gb-workspace-view.h"
#include "widgets/controls/gb-dialogs.h"

/* A change to the files of the timeline, while it is being loaded. */
typedef struct
{
  gboolean is_under_way;
  char **added;       /* paths; may be NULL */
  char *earlier_text; /* of the set's file, to put back if the change fails; may be NULL */
  char *open_text;    /* of the set that is open, if its files stay the same; else NULL */
} GbSetChange;

/* The first of two events that the user matches. */
typedef struct
{
  gboolean is_set;
  gint64 file;
  gint64 time_ns;
} GbMarkedEvent;

struct _GbWindow
{
  AdwApplicationWindow parent_instance;
  GPtrArray *profiles;
  const GbViewOptions *asked; /* until it is shown; else NULL */
  GbWorkspaceView *view;
  GbLoader *loader;
  GbWorkspace *unbuilt; /* loaded, and waiting for its widgets */
  guint build_source;
  gboolean is_new; /* the trace is not among the recent ones yet */
  gboolean has_rebuilt;
  GbStart start;
  gboolean has_unsaved_tabs; /* saving failed, and the user was told */
  gboolean drops_tabs;       /* they may be lost, if they cannot be saved */
  char **dumps;              /* of the open trace; this and the next may be NULL */
  char **loading_dumps;
  char *loading_path;
  GbSetChange change;
  GbMarkedEvent marked;
  char *text_before_move; /* of the set's file, for Undo; may be NULL */
  char *compared_path;    /* of a trace to compare the one that is loading with; may be NULL */
  GtkWidget *folder_page; /* NULL unless it lists a folder */
  guint progress_source;
  guint remember_source;
  GMenu *recent_menu;

  AdwWindowTitle *title;
  AdwSplitButton *open_button;
  GtkWidget *history_buttons;
  GtkWidget *trace_buttons;
  GtkWidget *simulated_badge;
  GtkWidget *no_samples_button;
  GtkWidget *log_clock_button;
  GtkWidget *damage_button;
  GtkMenuButton *compare_button;
  AdwBin *symbol_button;
  GtkMenuButton *profiles_button;
  GtkMenuButton *window_button;
  GtkMenuButton *menu_button;
  GtkMenuButton *trace_button;
  GtkGrid *facts;
  GtkStack *pages;
  AdwBin *trace_page;
  AdwStatusPage *loading_page;
  GtkProgressBar *progress;
  GtkWidget *recent_list;
  GtkMenuButton *demos_button;
};

gboolean gb_window_remember_tabs (GbWindow *self, GError **error);
/* Saves the tabs. If that fails, asks whether to @verb anyway, and if so calls @leave with @argument. */
gboolean gb_window_may_leave_tabs (GbWindow *self, const char *verb, const char *argument, GbTextFunc leave);
void gb_window_describe_trace (GbWindow *self, const GbTrace *trace);
void gb_window_drop_folder (GbWindow *self);
/* The actions that open a trace, and the target for dropped files. */
void gb_window_set_up_opening (GbWindow *self);
/* The action that sets the year and zone of a text log, and the button that says what is assumed. */
void gb_window_add_log_actions (GbWindow *self);
void gb_window_describe_log (GbWindow *self, const GbTrace *trace);
void gb_window_open_in_new_window (gpointer self, const char *path);

/* gb-window-files.c */
void gb_window_set_up_files (GbWindow *self);
void gb_window_update_file_actions (GbWindow *self);
void gb_set_change_clear (GbSetChange *change);
/* Saves the open tabs and bookmarks as those of @trace, if that is the open one with other files and has none
 * of its own. Returns whether it did. */
gboolean gb_window_carry_work (GbWindow *self, const GbTrace *trace);
/* For a new @workspace, while the old one is still shown. */
void gb_window_finish_change (GbWindow *self, GbWorkspace *workspace, gboolean is_carried);
/* After @path failed to open. Returns whether the user is being asked about that. */
gboolean gb_window_refuse_change (GbWindow *self, const char *path, const GError *error);
