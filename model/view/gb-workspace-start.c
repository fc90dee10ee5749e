/* Chooses the tabs that a trace opens with, and keeps them for the next time. */
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "model/base/gb-files.h"
#include "model/base/gb-text.h"
#include "model/view/gb-workspace-private.h"

static gboolean
apply_file (GbWorkspace *self, const char *path, const char *name)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GbProfile) profile =
    g_file_test (path, G_FILE_TEST_EXISTS) ? gb_profile_load (path, &error) : NULL;

  if (profile != NULL)
    gb_workspace_apply (self, profile, name);
  else if (error != NULL)
    gb_workspace_add_note (self, GB_SEVERITY_WARNING, name, error->message);
  return error == NULL;
}

/* If the trace has none of them, it opens on what it does have. */
static void
drop_unrecorded_graphs (GbWorkspace *self, GPtrArray *graphs)
{
  const GbTrace *trace = self->trace;

  for (guint i = graphs->len; i-- > 0 && graphs->len > 1;)
    if (!gb_table_is_recorded (gb_tables_find_by_guid (((GbGraphState *) graphs->pdata[i])->guid), trace))
      g_ptr_array_remove_index (graphs, i);
  if (!gb_table_is_recorded (gb_tables_find_by_guid (((GbGraphState *) graphs->pdata[0])->guid), trace))
    {
      g_ptr_array_set_size (graphs, 0);
      g_ptr_array_add (graphs, gb_graph_state_new (gb_workspace_find_recorded_table (self)->guid));
    }
  ((GbGraphState *) graphs->pdata[0])->display = GB_DISPLAY_BOTH;
  for (guint i = 0; i < graphs->len && graphs->len < 3; i++)
    ((GbGraphState *) graphs->pdata[i])->graph_height =
      GB_USUAL_GRAPH_HEIGHT - (gint32) (graphs->len - 1) * (i == 0 ? 40 : 80);
}

static const GbCatalogEntry *
choose_first_profile (const GbTrace *trace)
{
  for (const GbCatalogEntry *entry = gb_catalog_list (); entry->id != NULL; entry++)
    {
      g_autoptr (GbProfile) profile = entry->outranks_overview ? gb_catalog_load (entry->id) : NULL;
      const GbGraphState *first =
        profile != NULL ? ((GbTabState *) profile->tabs->pdata[0])->graphs->pdata[0] : NULL;

      if (first != NULL && gb_table_is_recorded (gb_tables_find_by_guid (first->guid), trace))
        return entry;
    }
  return gb_catalog_list ();
}

static void
open_startup_tabs (GbWorkspace *self)
{
  g_autofree char *path = gb_library_get_startup_path ();

  apply_file (self, path, _ ("Startup profile"));
  if (self->tabs->len == 0)
    {
      const GbCatalogEntry *entry = choose_first_profile (self->trace);
      g_autoptr (GbProfile) profile = gb_catalog_load (entry->id);

      drop_unrecorded_graphs (self, ((GbTabState *) profile->tabs->pdata[0])->graphs);
      gb_workspace_apply (self, profile, _ (entry->title));
    }
}

static char *
describe_tabs (GbWorkspace *self)
{
  g_autoptr (GbProfile) profile = gb_workspace_save (self, GB_SAVE_FOR_THIS_TRACE);

  return gb_profile_to_xml (profile);
}

void
gb_workspace_set_packaged_profile (GbWorkspace *self, GBytes *text)
{
  g_clear_pointer (&self->packaged_profile, g_bytes_unref);
  self->packaged_profile = text != NULL ? g_bytes_ref (text) : NULL;
}

static void
apply_packaged_profile (GbWorkspace *self)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GbProfile) profile = gb_profile_parse (g_bytes_get_data (self->packaged_profile, NULL),
                                                    g_bytes_get_size (self->packaged_profile), &error);

  if (profile != NULL)
    gb_workspace_apply (self, profile, _ ("Packaged profile"));
  else
    gb_workspace_add_note (self, GB_SEVERITY_WARNING, _ ("Packaged profile"), error->message);
}

void
gb_workspace_start (GbWorkspace *self, const GPtrArray *profiles)
{
  g_autofree char *path = gb_library_get_session_path (gb_trace_get_path (self->trace));

  for (guint i = 0; profiles != NULL && i < profiles->len; i++)
    gb_workspace_apply (self, profiles->pdata[i], _ ("Profile"));
  if (self->tabs->len == 0 && !apply_file (self, path, _ ("Remembered tabs")))
    {
      g_autofree char *aside = g_strconcat (path, ".damaged", NULL);

      g_rename (path, aside);
    }
  if (self->tabs->len == 0 && self->packaged_profile != NULL)
    apply_packaged_profile (self);
  if (self->tabs->len == 0)
    open_startup_tabs (self);
  g_free (self->remembered_xml);
  self->remembered_xml = describe_tabs (self);
}

void
gb_workspace_reset (GbWorkspace *self)
{
  g_autofree char *path = gb_library_get_session_path (gb_trace_get_path (self->trace));

  g_ptr_array_set_size (self->tabs, 0);
  self->current = NULL;
  gb_profile_free (self->library->presets[GB_ORIGIN_PROFILE]);
  self->library->presets[GB_ORIGIN_PROFILE] = gb_profile_new ();
  open_startup_tabs (self);
  g_unlink (path);
  g_free (self->remembered_xml);
  self->remembered_xml = describe_tabs (self);
}

gboolean
gb_workspace_remember (GbWorkspace *self, GError **error)
{
  g_autofree char *path = gb_library_get_session_path (gb_trace_get_path (self->trace));
  g_autofree char *xml = describe_tabs (self);

  /* A trace that was only glanced at goes on following the startup profile. */
  if (g_strcmp0 (xml, self->remembered_xml) == 0)
    return TRUE;
  if (!gb_files_replace (path, xml, strlen (xml), error))
    return FALSE;
  gb_text_set (&self->remembered_xml, xml);
  return TRUE;
}
