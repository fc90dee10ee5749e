/* Several files on one timeline: adding, shifting and matching them. Each change writes the set, and opens
 * it in place of the trace. */
#include "app/window/gb-files-dialog.h"
#include "app/window/gb-settings.h"
#include "app/window/gb-trace-chooser.h"
#include "app/window/gb-window-private.h"
#include "app/window/gb-workspace-view-private.h"
#include "import/core/gb-log-settings.h"
#include "import/gb-sets.h"
#include "model/analysis/machine/gb-joined-text.h"
#include "model/base/gb-error.h"
#include "model/base/gb-files.h"
#include "model/base/gb-text.h"
#include "model/session/gb-first-view.h"
#include "model/session/gb-saved-bookmarks.h"
#include "model/table/gb-origin-columns.h"

static GbTrace *
get_trace (GbWindow *self)
{
  return self->view != NULL ? gb_workspace_get_trace (gb_window_get_workspace (self)) : NULL;
}

void
gb_set_change_clear (GbSetChange *change)
{
  g_strfreev (change->added);
  g_free (change->earlier_text);
  g_free (change->open_text);
  *change = (GbSetChange){ 0 };
}

static void
tell_failure (GbWindow *self, const GError *error)
{
  g_autofree char *message = g_utf8_make_valid (error->message, -1);

  gb_tell_error (self, _ ("Could Not Put the Files on One Timeline"), message);
}

/* The files that are open; none on the welcome page. NULL if that fails, which the user is told. */
static GbFileSet *
read_open_set (GbWindow *self)
{
  g_autoptr (GbFileSet) set = gb_file_set_new ();
  g_autoptr (GError) error = NULL;

  if (get_trace (self) == NULL || gb_sets_add_path (set, gb_trace_get_path (get_trace (self)), &error))
    return g_steal_pointer (&set);
  tell_failure (self, error);
  return NULL;
}

/* The logs of a set share one year and zone, which start as those that one of them was given. */
static void
take_log_clock (const GbFileSet *set, const char *path)
{
  g_autoptr (GbSavedWork) work = gb_saved_work_new (path);
  g_auto (GStrv) clock = gb_saved_work_get_paths (work, GB_SAVED_LOG_CLOCK);

  for (guint i = 0; clock == NULL && i < set->files->len; i++)
    {
      g_autoptr (GbSavedWork) own = gb_saved_work_new (((const GbSetFile *) set->files->pdata[i])->path);

      clock = gb_saved_work_get_paths (own, GB_SAVED_LOG_CLOCK);
      if (clock != NULL)
        gb_saved_work_set_paths (work, GB_SAVED_LOG_CLOCK, (const char *const *) clock, NULL);
    }
}

/* @added, the paths that are new in it, may be NULL. */
static void
open_set (GbWindow *self, const GbFileSet *set, char **added)
{
  const GbSetFile *first = set->files->pdata[0];
  const gboolean is_one_file = set->files->len == 1 && first->within == NULL;
  g_autofree char *path = is_one_file ? g_strdup (first->path) : gb_sets_get_kept_path (set);
  g_autofree char *earlier = is_one_file ? NULL : gb_files_read (path, &(gsize){ 0 }, NULL);
  /* Files that were together before come back with their shifts. */
  const gboolean is_known = earlier != NULL && added != NULL &&
                            (get_trace (self) == NULL || gb_trace_get_joined (get_trace (self)) == NULL);
  g_autoptr (GError) error = NULL;

  g_autoptr (GbFileSet) open = added == NULL ? read_open_set (self) : NULL;

  if (!is_one_file && !is_known && !gb_sets_save (set, path, &error))
    {
      tell_failure (self, error);
      return;
    }
  if (!is_one_file)
    take_log_clock (set, path);
  gb_window_open_with_dumps (self, path, is_one_file ? NULL : self->dumps);
  self->change = (GbSetChange){ TRUE, g_strdupv (added), g_steal_pointer (&earlier),
                                open != NULL ? gb_file_set_to_text (open, FALSE) : NULL };
}

void
gb_window_add_files (GbWindow *self, char **paths)
{
  g_autoptr (GbFileSet) set = read_open_set (self);
  const guint n_before = set != NULL ? set->files->len : 0;
  g_autoptr (GError) error = NULL;

  if (set == NULL)
    return;
  set->allows_gaps = FALSE;
  for (guint i = 0; paths[i] != NULL && error == NULL; i++)
    gb_sets_add_path (set, paths[i], &error);
  if (error != NULL)
    tell_failure (self, error);
  else if (set->files->len == n_before)
    gb_tell (self->pages, _ ("That file is on the timeline already"), NULL);
  else
    open_set (self, set, paths);
}

static void
add_file (gpointer self, const char *path)
{
  gb_window_add_files (self, (char *[]){ (char *) path, NULL });
}

static void
on_add_file (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gb_choose_trace (self, add_file);
}

/* The user who moves a file knows where it goes. */
static void
apply_edit (gpointer self, GbFileSet *set)
{
  set->allows_gaps = TRUE;
  open_set (self, set, NULL);
}

/* NULL unless it is still the one that the trace was made of. */
static GbFileSet *
read_set_to_edit (GbWindow *self)
{
  const GbJoined *joined = gb_trace_get_joined (get_trace (self));
  g_autoptr (GbFileSet) set = read_open_set (self);

  if (set == NULL || set->files->len == joined->files->len)
    return g_steal_pointer (&set);
  gb_tell (self->pages, _ ("The set of files has changed; open it again"), NULL);
  return NULL;
}

static void
on_edit_files (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  GbFileSet *set = read_set_to_edit (self);

  if (set != NULL)
    gb_files_dialog_present (self, set, gb_trace_get_joined (get_trace (self)), apply_edit);
}

static gboolean
find_selected_event (GbWindow *self, GbMarkedEvent *event)
{
  GbGraph *graph = gb_workspace_view_get_graph (self->view);
  const GbView *view = graph != NULL ? gb_graph_get_view (graph) : NULL;
  const GbSlice *slice = view != NULL && view->comparison == NULL ? view->outline->pivot->slice : NULL;

  return slice != NULL && view->focus.row != GB_NULL &&
         gb_slice_read_cell (slice, &gb_column_file_index, view->focus.row, &event->file, NULL) &&
         gb_slice_read_cell (slice, slice->table->start, view->focus.row, &event->time_ns, NULL) &&
         event->file != GB_NULL && event->time_ns != GB_NULL;
}

static void
move_to_meet (GbWindow *self, GbMarkedEvent moved, GbMarkedEvent fixed)
{
  const GbJoined *joined = gb_trace_get_joined (get_trace (self));
  g_autoptr (GbFileSet) set = read_set_to_edit (self);

  if (set == NULL)
    return;

  GbSetFile *file = set->files->pdata[moved.file];
  gboolean is_followed = FALSE;

  /* A file that follows it stays where it is. */
  for (guint i = 0; i < set->files->len; i++)
    if (g_strcmp0 (((const GbSetFile *) set->files->pdata[i])->follows, file->name) == 0)
      {
        gb_set_file_shift (set->files->pdata[i], moved.time_ns - fixed.time_ns);
        is_followed = TRUE;
      }
  /* So that the match holds when the other file moves, or a zone changes. It must make no circle, and must
   * not change time zero. */
  if (!is_followed && gb_joined_get_file (joined, moved.file)->alignment != GB_ALIGNMENT_FIRST)
    {
      gb_text_set (&file->follows, ((const GbSetFile *) set->files->pdata[fixed.file])->name);
      file->shift_ns =
        gb_joined_get_file (joined, moved.file)->zero_ns - gb_joined_get_file (joined, fixed.file)->zero_ns;
    }
  gb_set_file_shift (file, fixed.time_ns - moved.time_ns);
  apply_edit (self, set);
}

static void
on_undo_move (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  GbWindow *self = window;
  g_autoptr (GError) error = NULL;
  g_autoptr (GbFileSet) set = gb_file_set_parse (self->text_before_move, strlen (self->text_before_move),
                                                 gb_trace_get_path (get_trace (self)), FALSE, &error);

  if (set != NULL)
    open_set (self, set, NULL);
  else
    tell_failure (self, error);
}

/* The first time, it marks the event that is to move; the second time, it says where to. */
static void
on_match (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  GbWindow *self = window;
  GbMarkedEvent event = { TRUE };

  if (!find_selected_event (self, &event))
    gb_tell (self->pages, _ ("Select one event of the file that is to move"), NULL);
  else if (self->marked.is_set && self->marked.file != event.file)
    move_to_meet (self, self->marked, event);
  else
    {
      g_autofree char *message =
        g_strdup_printf (_ ("%s will move. Select the same moment in another file, and match again"),
                         gb_joined_get_file (gb_trace_get_joined (get_trace (self)), event.file)->name);

      self->marked = event;
      gb_tell (self->pages, message, NULL);
    }
}

gboolean
gb_window_carry_work (GbWindow *self, const GbTrace *trace)
{
  GbWorkspace *workspace = gb_window_get_workspace (self);

  if (!self->change.is_under_way || workspace == NULL)
    return FALSE;
  gb_window_remember_tabs (self, NULL);

  const GbSavedWork *before = gb_workspace_get_saved_work (workspace);
  g_autoptr (GbSavedWork) work = gb_saved_work_new (gb_trace_get_path (trace));
  gboolean is_of_another;
  g_autoptr (GbProfile) own = gb_saved_work_load_tabs (work, gb_trace_get_info (trace), &is_of_another, NULL);
  g_autoptr (GbProfile) own_bookmarks = gb_saved_work_load_bookmarks (work, NULL);
  g_autoptr (GbProfile) tabs = gb_workspace_save (workspace, GB_SAVE_FOR_THIS_TRACE);
  const GbProfile *bookmarks = gb_bookmarks_pane_get_list (self->view->bookmarks);
  g_auto (GStrv) symbols = gb_saved_work_get_paths (before, GB_SAVED_SYMBOL_PATH);

  if (own_bookmarks == NULL && bookmarks->tabs->len > 0)
    gb_saved_work_save_bookmarks (work, bookmarks, NULL);
  if (symbols != NULL)
    gb_saved_work_set_paths (work, GB_SAVED_SYMBOL_PATH, (const char *const *) symbols, NULL);
  return (own == NULL || is_of_another) && gb_saved_work_save_tabs (work, tabs, NULL);
}

/* NULL if none did. */
static char *
describe_move (const GbJoined *before, const GbJoined *after)
{
  for (guint i = 0; before->files->len == after->files->len && i < after->files->len; i++)
    {
      const gint64 moved_ns =
        gb_joined_get_file (after, i)->zero_ns - gb_joined_get_file (before, i)->zero_ns;
      g_autofree char *shift = gb_shift_format (moved_ns);

      if (moved_ns != 0)
        return g_strdup_printf (_ ("%s moved by %s"), gb_joined_get_file (after, i)->name, shift);
    }
  return NULL;
}

void
gb_window_finish_change (GbWindow *self, GbWorkspace *workspace, gboolean is_carried)
{
  g_auto (GStrv) notes = gb_joined_list_notes (gb_workspace_get_trace (workspace));

  const GbJoined *before = get_trace (self) != NULL ? gb_trace_get_joined (get_trace (self)) : NULL;
  const GbJoined *after = gb_trace_get_joined (gb_workspace_get_trace (workspace));
  g_autofree char *move =
    self->change.open_text != NULL && before != NULL && after != NULL ? describe_move (before, after) : NULL;

  gb_text_set (&self->text_before_move, move != NULL ? self->change.open_text : NULL);
  if (is_carried && self->change.added != NULL)
    gb_first_view_add_files (workspace, before != NULL ? before->files->len : 1);
  /* It was a step on the way to this set. */
  if (self->change.added != NULL && before != NULL &&
      gb_sets_is_kept_path (gb_trace_get_path (get_trace (self))))
    gb_settings_remove_recent (gb_trace_get_path (get_trace (self)));
  for (guint i = 0; notes[i] != NULL; i++)
    gb_workspace_add_note (workspace, GB_SEVERITY_WARNING, _ ("Files on the Timeline"), notes[i]);
  if (move != NULL)
    gb_tell (self->pages, move, "win.undo-move");
  else if (notes[0] != NULL)
    gb_tell (self->pages, notes[0], NULL);
  self->marked.is_set = FALSE;
  gb_set_change_clear (&self->change);
}

/* Those that were added; or else all but the first. */
static void
start_together (const GbFileSet *set, char **added)
{
  g_autoptr (GbFileSet) new_files = gb_file_set_new ();

  for (guint i = 0; added != NULL && added[i] != NULL; i++)
    gb_sets_add_path (new_files, added[i], NULL);
  for (guint i = added != NULL ? MAX (set->files->len, new_files->files->len + 1) - new_files->files->len : 1;
       i < set->files->len; i++)
    {
      GbSetFile *file = set->files->pdata[i];

      gb_text_set (&file->follows, ((const GbSetFile *) set->files->pdata[0])->name);
      file->shift_ns = 0;
    }
}

/* Tries the set that was refused again. */
static void
take_zone (gpointer window, const char *zone)
{
  GbWindow *self = window;
  g_autofree char *path = g_strdup (self->loading_path);
  g_autoptr (GError) error = NULL;
  g_autoptr (GTimeZone) parsed = gb_log_zone_parse (zone, &error);
  g_autoptr (GbSavedWork) work = gb_saved_work_new (path);
  g_auto (GStrv) clock = gb_saved_work_get_paths (work, GB_SAVED_LOG_CLOCK);
  guint32 year = 0;

  if (clock != NULL && clock[0] != NULL)
    gb_log_year_parse (clock[0], &year, NULL);
  if (parsed == NULL || !gb_loader_save_log_clock (work, year, zone, &error))
    {
      tell_failure (self, error);
      return;
    }

  const GbSetChange change = self->change;

  self->change = (GbSetChange){ 0 };
  gb_window_open_with_dumps (self, path, self->dumps);
  self->change = change;
}

static void
on_apart_answered (AdwMessageDialog *dialog, const char *response, GbWindow *self)
{
  const char *path = g_object_get_data (G_OBJECT (dialog), "path");
  char **added = g_object_get_data (G_OBJECT (dialog), "added");
  g_autoptr (GbFileSet) set = gb_file_set_new ();
  g_autoptr (GError) error = NULL;

  for (guint i = 0; g_str_equal (response, "apart") && added[i] != NULL; i++)
    if (self->view == NULL && self->loader == NULL)
      gb_window_open (self, added[i]);
    else
      gb_window_open_in_new_window (self, added[i]);
  if (g_str_equal (response, "zone"))
    gb_ask_name (self, _ ("Time Zone of the Log, Such as +02:00 or Europe/Berlin"), "local", _ ("_Apply"),
                 take_zone);
  if (!g_str_equal (response, "anyway") && !g_str_equal (response, "together"))
    return;
  if (!gb_sets_add_path (set, path, &error))
    {
      tell_failure (self, error);
      return;
    }
  if (g_str_equal (response, "together"))
    start_together (set, added);
  apply_edit (self, set);
  self->change.added = g_strdupv (added);
}

static void
ask_about_gap (GbWindow *self, const char *path, const GError *error)
{
  const char *times = strstr (error->message, ": ");
  g_autoptr (GString) body = g_string_new (times != NULL ? times + 2 : error->message);

  g_string_replace (body, "; ", "\n", 0);

  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (
    adw_message_dialog_new (GTK_WINDOW (self), _ ("The Files Do Not Overlap in Time"), body->str));

  adw_message_dialog_add_response (dialog, "close", _ ("_Cancel"));
  if (self->change.added != NULL)
    adw_message_dialog_add_response (dialog, "apart", _ ("Open _Separately"));
  if (error->code != GB_ERROR_YEARS_APART)
    adw_message_dialog_add_response (dialog, "anyway", _ ("_Add Anyway"));
  adw_message_dialog_add_response (dialog, "together", _ ("Start _Together"));
  if (error->code == GB_ERROR_ZONES_APART)
    adw_message_dialog_add_response (dialog, "zone", _ ("Give the _Zone…"));
  gtk_window_set_destroy_with_parent (GTK_WINDOW (dialog), TRUE);
  g_object_set_data_full (G_OBJECT (dialog), "path", g_strdup (path), g_free);
  g_object_set_data_full (G_OBJECT (dialog), "added", g_strdupv (self->change.added),
                          (GDestroyNotify) g_strfreev);
  g_signal_connect_object (dialog, "response", G_CALLBACK (on_apart_answered), self, 0);
  gtk_window_present (GTK_WINDOW (dialog));
}

gboolean
gb_window_refuse_change (GbWindow *self, const char *path, const GError *error)
{
  const gboolean is_apart = gb_error_is_apart (error);
  const char *earlier = self->change.earlier_text;

  if (is_apart)
    ask_about_gap (self, path, error);
  else if (earlier != NULL)
    gb_files_replace (path, earlier, strlen (earlier), NULL);
  return is_apart;
}

void
gb_window_update_file_actions (GbWindow *self)
{
  const gboolean is_joined = self->view != NULL && gb_trace_get_joined (get_trace (self)) != NULL;

  gb_ui_enable (G_ACTION_MAP (self), "add-file", self->view != NULL);
  gb_ui_enable (G_ACTION_MAP (self), "edit-files", is_joined);
  gb_ui_enable (G_ACTION_MAP (self), "match-event", is_joined);
  gb_ui_enable (G_ACTION_MAP (self), "undo-move", is_joined && self->text_before_move != NULL);
}

void
gb_window_set_up_files (GbWindow *self)
{
  static const GActionEntry entries[] = {
    { "add-file", on_add_file },
    { "edit-files", on_edit_files },
    { "match-event", on_match },
    { "undo-move", on_undo_move },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (self), entries, G_N_ELEMENTS (entries), self);
}
