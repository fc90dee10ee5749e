/* Chooses the tabs that a trace opens with, and keeps them for the next time. */
#include <glib/gi18n.h>

#include "model/base/gb-text.h"
#include "model/profile/gb-profile-layout.h"
#include "model/session/gb-first-view.h"
#include "model/session/gb-other-trace.h"
#include "model/session/gb-workspace-private.h"
#include "model/table/gb-table-registry.h"

static void
apply_file (GbWorkspace *self, const char *path, const char *name)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GbProfile) profile =
    g_file_test (path, G_FILE_TEST_EXISTS) ? gb_profile_load (path, &error) : NULL;

  if (profile != NULL)
    gb_workspace_apply (self, profile, name);
  else if (error != NULL)
    gb_workspace_add_note (self, GB_SEVERITY_WARNING, name, error->message);
}

static void
open_startup_tabs (GbWorkspace *self)
{
  g_autofree char *path = gb_library_get_startup_path ();

  apply_file (self, path, _ ("Startup profile"));
  if (self->tabs->len == 0)
    gb_first_view_open (self);
}

void
gb_workspace_set_short_of_room (GbWorkspace *self, gboolean is_short)
{
  self->is_short_of_room = is_short;
}

void
gb_workspace_set_packaged_profile (GbWorkspace *self, GBytes *text)
{
  g_clear_pointer (&self->packaged_profile, g_bytes_unref);
  self->packaged_profile = text != NULL ? g_bytes_ref (text) : NULL;
}

gboolean
gb_workspace_has_packaged_profile (GbWorkspace *self)
{
  return self->packaged_profile != NULL;
}

const char *
gb_workspace_get_packaged_panes (GbWorkspace *self)
{
  return self->packaged_panes;
}

/* Its stack tags, regions and tables are of use in other tabs too. */
static void
apply_packaged_profile (GbWorkspace *self, gboolean with_tabs)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GbProfile) profile = gb_profile_parse (g_bytes_get_data (self->packaged_profile, NULL),
                                                    g_bytes_get_size (self->packaged_profile), &error);

  if (profile != NULL && !with_tabs)
    g_ptr_array_set_size (profile->tabs, 0);
  for (guint i = 0; profile != NULL && i < profile->tabs->len; i++)
    if (((const GbTabState *) profile->tabs->pdata[i])->panes != NULL)
      gb_text_set (&self->packaged_panes, ((const GbTabState *) profile->tabs->pdata[i])->panes);
  if (profile != NULL)
    gb_workspace_apply (self, profile, _ ("Packaged profile"));
  else
    gb_workspace_add_note (self, GB_SEVERITY_WARNING, _ ("Packaged profile"), error->message);
}

static gboolean
shows_same_graphs (GbWorkspace *self, GbTab *tab, const GbTabState *state)
{
  const GPtrArray *graphs = gb_tab_get_graphs (tab);

  for (guint i = 0; graphs->len == state->graphs->len && i < graphs->len; i++)
    {
      const GbGraphState *shown = gb_graph_get_state (graphs->pdata[i]);
      const GbGraphState *wanted = state->graphs->pdata[i];
      const GbTable *table = gb_tables_find_by_guid (wanted->guid);

      g_autoptr (GbPreset) preset =
        table != NULL ? gb_preset_copy (gb_library_complete (self->library, table, wanted->preset, NULL))
                      : NULL;

      if (preset != NULL)
        gb_preset_drop_absent_focus (preset, table, self->trace);
      if (g_strcmp0 (shown->guid, wanted->guid) != 0 ||
          (preset != NULL && !gb_preset_equal (shown->preset, preset)))
        return FALSE;
    }
  return graphs->len == state->graphs->len &&
         g_strcmp0 (gb_tab_get_comparison (tab), state->comparison) == 0 &&
         (state->title == NULL || g_str_has_prefix (gb_tab_get_title (tab), state->title));
}

/* A remembered tab that shows the same as one of @profile is used in its place, or each start would add a
 * copy. */
static void
apply_given_profile (GbWorkspace *self, const GbProfile *profile, guint n_remembered)
{
  GbProfile rest = *profile;
  g_autoptr (GPtrArray) missing = rest.tabs = g_ptr_array_new ();
  GbTab *current = NULL;

  gb_library_add_profile (self->library, profile);
  for (guint i = 0; i < profile->tabs->len; i++)
    {
      GbTabState *state = profile->tabs->pdata[i];
      GbTab *same = NULL;

      for (guint j = 0; j < n_remembered && same == NULL; j++)
        same = shows_same_graphs (self, self->tabs->pdata[j], state) ? self->tabs->pdata[j] : NULL;
      if (same == NULL)
        g_ptr_array_add (missing, state);
      if (i == 0 || state->is_current)
        current = same;
    }
  gb_workspace_apply (self, &rest, _ ("Profile"));
  if (current != NULL)
    gb_workspace_set_current (self, current);
}

static gboolean
has_tabs (const GPtrArray *profiles)
{
  for (guint i = 0; profiles != NULL && i < profiles->len; i++)
    if (((const GbProfile *) profiles->pdata[i])->tabs->len > 0)
      return TRUE;
  return FALSE;
}

static void
note_start (GbWorkspace *self, const GbProfile *loaded)
{
  g_autoptr (GbProfile) open = gb_workspace_save (self, GB_SAVE_FOR_THIS_TRACE);

  gb_saved_work_start (self->saved_work, open, loaded);
}

GbStart
gb_workspace_start (GbWorkspace *self, const GPtrArray *profiles)
{
  g_autoptr (GError) error = NULL;
  gboolean is_of_another;

  self->saved_work = gb_saved_work_new (gb_trace_get_path (self->trace));

  g_autoptr (GbProfile) remembered =
    gb_saved_work_load_tabs (self->saved_work, gb_trace_get_info (self->trace), &is_of_another, &error);

  if (error != NULL)
    gb_workspace_add_note (self, GB_SEVERITY_WARNING, _ ("Remembered tabs"), error->message);
  /* A profile that was asked for, or came with this recording, wins over the layout of another recording. */
  if (is_of_another && (has_tabs (profiles) || self->packaged_profile != NULL))
    g_clear_pointer (&remembered, gb_profile_free);
  if (remembered != NULL && is_of_another)
    gb_profile_keep_layout (remembered);
  self->is_restoring = !is_of_another;
  if (remembered != NULL)
    gb_workspace_apply (self, remembered, _ ("Remembered tabs"));
  self->is_restoring = FALSE;

  const guint n_remembered = self->tabs->len;

  if (n_remembered == 0 && self->packaged_profile != NULL)
    apply_packaged_profile (self, !has_tabs (profiles));
  for (guint i = 0; profiles != NULL && i < profiles->len; i++)
    apply_given_profile (self, profiles->pdata[i], n_remembered);
  const gboolean is_fresh = self->tabs->len == 0;

  if (is_fresh)
    open_startup_tabs (self);
  note_start (self, is_of_another ? NULL : remembered);
  return error != NULL                                        ? GB_START_DAMAGED
         : is_fresh                                           ? GB_START_FRESH
         : is_of_another && n_remembered > 0                  ? GB_START_WITH_LAYOUT
         : n_remembered > 0 && self->packaged_profile != NULL ? GB_START_WITH_OWN_TABS
                                                              : GB_START_AS_USUAL;
}

const GbSavedWork *
gb_workspace_get_saved_work (GbWorkspace *self)
{
  return self->saved_work;
}

void
gb_workspace_follow_file (GbWorkspace *self)
{
  gb_saved_work_free (self->saved_work);
  self->saved_work = gb_saved_work_new (gb_trace_get_path (self->trace));
  note_start (self, NULL);
}

void
gb_workspace_reset (GbWorkspace *self)
{
  g_ptr_array_set_size (self->tabs, 0);
  self->current = NULL;
  gb_profile_free (self->library->presets[GB_ORIGIN_PROFILE]);
  self->library->presets[GB_ORIGIN_PROFILE] = gb_profile_new ();
  if (self->packaged_profile != NULL)
    apply_packaged_profile (self, TRUE);
  if (self->tabs->len == 0)
    open_startup_tabs (self);
  gb_saved_work_forget_tabs (self->saved_work);
  note_start (self, NULL);
}

gboolean
gb_workspace_remember (GbWorkspace *self, GError **error)
{
  g_autoptr (GbProfile) open = gb_workspace_save (self, GB_SAVE_FOR_THIS_TRACE);

  return gb_saved_work_save_tabs (self->saved_work, open, error);
}
