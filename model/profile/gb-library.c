#include "model/profile/gb-library.h"

#include <glib/gi18n.h>

#include "model/base/gb-error.h"
#include "model/base/gb-suggestion.h"
#include "model/base/gb-text.h"
#include "model/profile/gb-references.h"
#include "model/table/gb-stack-columns.h"
#include "model/table/gb-table-registry.h"
#include "model/trace/gb-folds.h"
#include "resources/gb-profile-resources.h"

#define RESOURCE_FOLDER "/org/goldbar/Goldbar/"

/* NULL if @needed is given, and is not in its text. */
static GbProfile *
load_resource (const char *folder, const char *name, const char *needed)
{
  g_autofree char *path = g_strconcat (RESOURCE_FOLDER, folder, name, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) bytes = g_resource_lookup_data (gb_profile_get_resource (), path, 0, &error);

  if (bytes != NULL && needed != NULL && strstr (g_bytes_get_data (bytes, NULL), needed) == NULL)
    return NULL;

  GbProfile *profile = bytes != NULL
                         ? gb_profile_parse (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), &error)
                         : NULL;

  if (profile == NULL)
    g_error ("%s: %s", path, error->message);
  return profile;
}

static char *
get_user_path (void)
{
  return g_build_filename (g_get_user_config_dir (), "goldbar", "presets.wpaProfile", NULL);
}

char *
gb_library_get_startup_path (void)
{
  return g_build_filename (g_get_user_config_dir (), "goldbar", "Startup.wpaProfile", NULL);
}

void
gb_library_reload (GbLibrary *library)
{
  g_autofree char *path = get_user_path ();

  g_clear_error (&library->user_error);
  g_clear_pointer (&library->presets[GB_ORIGIN_USER], gb_profile_free);

  GbProfile *saved =
    g_file_test (path, G_FILE_TEST_EXISTS) ? gb_profile_load (path, &library->user_error) : NULL;

  library->presets[GB_ORIGIN_USER] = saved != NULL ? saved : gb_profile_new ();
}

static int
compare_names (const void *a, const void *b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

static void
follow_table (GbLibrary *library, const GbTable *table)
{
  GbProfile *built_in = library->presets[GB_ORIGIN_BUILT_IN];

  if (table->presets == NULL)
    return;
  for (guint i = built_in->presets->len; i-- > 0;)
    if (g_str_equal (((const GbListedPreset *) built_in->presets->pdata[i])->graph_guid, table->guid))
      g_ptr_array_remove_index (built_in->presets, i);
  for (guint i = 0; i < table->presets->len; i++)
    gb_profile_put_preset (built_in, table->guid, table->presets->pdata[i], FALSE);
}

void
gb_library_follow_tables (GbLibrary *library)
{
  for (const GbTable *const *table = gb_tables_list (); *table != NULL; table++)
    follow_table (library, *table);
}

void
gb_library_fold_built_in (GbLibrary *library)
{
  const GPtrArray *presets = library->presets[GB_ORIGIN_BUILT_IN]->presets;

  for (guint i = 0; i < presets->len; i++)
    {
      const GbListedPreset *listed = presets->pdata[i];
      const GbTable *table = gb_tables_find_by_guid (listed->graph_guid);
      gboolean has_stacks = listed->preset->chart_type == GB_CHART_TIMELINE;

      for (guint column = 0; table != NULL && column < table->n_columns; column++)
        has_stacks |= gb_column_has_stacks (&table->columns[column]);
      if (has_stacks)
        gb_folds_set (&listed->preset->folds, GB_FOLD_UNNAMED_TEXT, TRUE);
    }
}

GbLibrary *
gb_library_new (void)
{
  return gb_library_new_for (NULL);
}

GbLibrary *
gb_library_new_for (const GbTable *table)
{
  GbLibrary *library = g_new0 (GbLibrary, 1);
  g_auto (GStrv) names =
    g_resource_enumerate_children (gb_profile_get_resource (), RESOURCE_FOLDER "presets/", 0, NULL);

  /* A table's presets may lie in several files, and the first is its default. */
  qsort (names, g_strv_length (names), sizeof *names, compare_names);
  library->presets[GB_ORIGIN_PROFILE] = gb_profile_new ();
  library->presets[GB_ORIGIN_BUILT_IN] = gb_profile_new ();
  for (guint i = 0; names[i] != NULL; i++)
    {
      g_autoptr (GbProfile) profile =
        load_resource ("presets/", names[i], table != NULL ? table->guid : NULL);

      if (profile != NULL)
        gb_profile_put_presets_of (library->presets[GB_ORIGIN_BUILT_IN], profile);
    }
  if (table != NULL)
    follow_table (library, table);
  else
    gb_library_follow_tables (library);
  gb_library_reload (library);
  return library;
}

void
gb_library_free (GbLibrary *library)
{
  for (GbOrigin origin = 0; origin < GB_N_ORIGINS; origin++)
    gb_profile_free (library->presets[origin]);
  g_clear_error (&library->user_error);
  g_free (library);
}

static const GbPreset *
find_exactly (const GbLibrary *library, const char *graph_guid, const char *name, GbOrigin *origin)
{
  for (*origin = 0; *origin < GB_N_ORIGINS; ++*origin)
    {
      const GbListedPreset *listed = gb_profile_find_preset (library->presets[*origin], graph_guid, name);

      if (listed != NULL)
        return listed->preset;
    }
  return NULL;
}

void
gb_library_add_profile (GbLibrary *library, const GbProfile *profile)
{
  GbProfile *carried = library->presets[GB_ORIGIN_PROFILE];

  if (carried->source == NULL)
    carried->source = gb_element_ref (profile->source);
  else
    gb_profile_add_files_of (carried, profile);
  gb_profile_put_presets_of (carried, profile);
  /* So that the user can come back to a graph's preset after trying another. */
  for (guint i = 0; i < profile->tabs->len; i++)
    {
      const GPtrArray *graphs = ((const GbTabState *) profile->tabs->pdata[i])->graphs;

      for (guint j = 0; j < graphs->len; j++)
        {
          const GbGraphState *graph = graphs->pdata[j];
          GbOrigin origin;

          if (graph->preset != NULL && graph->preset->columns->len > 0 &&
              gb_tables_find_by_guid (graph->guid) != NULL &&
              find_exactly (library, graph->guid, graph->preset->name, &origin) == NULL)
            gb_profile_put_preset (carried, graph->guid, graph->preset, TRUE);
        }
    }
}

GPtrArray *
gb_library_list (const GbLibrary *library, const GbTable *table, GbOrigin origin)
{
  const GPtrArray *all = library->presets[origin]->presets;
  GPtrArray *presets = g_ptr_array_new ();

  for (guint i = 0; i < all->len; i++)
    {
      const GbListedPreset *listed = all->pdata[i];
      GbOrigin winner;

      if (find_exactly (library, table->guid, listed->preset->name, &winner) == listed->preset)
        g_ptr_array_add (presets, listed->preset);
    }
  return presets;
}

const GbPreset *
gb_library_find (const GbLibrary *library, const GbTable *table, const char *name, GbOrigin *origin,
                 GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (8, NULL, TRUE);
  GbOrigin ignored;
  const GbPreset *found =
    name != NULL ? find_exactly (library, table->guid, name, origin != NULL ? origin : &ignored) : NULL;

  for (int from = GB_ORIGIN_BUILT_IN; found == NULL && from >= 0; from--)
    {
      const GPtrArray *all = library->presets[from]->presets;

      for (guint i = 0; i < all->len && found == NULL; i++)
        {
          const GbListedPreset *listed = all->pdata[i];

          if (g_ascii_strcasecmp (listed->graph_guid, table->guid) != 0)
            continue;
          g_ptr_array_add (names, listed->preset->name);
          if (name == NULL || gb_text_names_match (name, listed->preset->name))
            found =
              find_exactly (library, table->guid, listed->preset->name, origin != NULL ? origin : &ignored);
        }
    }
  if (found == NULL)
    gb_set_name_error (error, GB_ERROR_USAGE, name != NULL ? name : "", (const char *const *) names->pdata,
                       _ ("%s has no preset “%s”"), table->name, name);
  return found;
}

const GbPreset *
gb_library_complete (const GbLibrary *library, const GbTable *table, const GbPreset *saved, const char *name)
{
  if (saved != NULL && saved->columns->len > 0)
    return saved;

  const GbPreset *named = gb_library_find (library, table, saved != NULL ? saved->name : name, NULL, NULL);

  return named != NULL ? named : gb_library_find (library, table, NULL, NULL, NULL);
}

static GbProfile *
begin_change (GbLibrary *library, GError **error)
{
  gb_library_reload (library);
  if (library->user_error == NULL)
    return library->presets[GB_ORIGIN_USER];
  g_propagate_prefixed_error (error, g_error_copy (library->user_error), "%s",
                              _ ("Mend or remove the file of your presets first. "));
  return NULL;
}

static gboolean
end_change (GbLibrary *library, GError **error)
{
  g_autofree char *path = get_user_path ();
  gboolean saved = gb_profile_save (library->presets[GB_ORIGIN_USER], path, error);

  gb_library_reload (library);
  return saved;
}

static gboolean
check_name (const GbLibrary *library, const GbTable *table, const char *name, gboolean may_replace,
            GError **error)
{
  if (gb_text_is_empty (name))
    g_set_error_literal (error, GB_ERROR, GB_ERROR_USAGE, _ ("A preset needs a name."));
  else if (gb_profile_find_preset (library->presets[GB_ORIGIN_BUILT_IN], table->guid, name) != NULL)
    g_set_error (error, GB_ERROR, GB_ERROR_USAGE, _ ("“%s” is built in. Choose another name."), name);
  else if (!may_replace &&
           gb_profile_find_preset (library->presets[GB_ORIGIN_USER], table->guid, name) != NULL)
    g_set_error (error, GB_ERROR, GB_ERROR_USAGE, _ ("You already have a preset named “%s”."), name);
  else
    return TRUE;
  return FALSE;
}

gboolean
gb_library_save (GbLibrary *library, const GbTable *table, const GbPreset *preset, GError **error)
{
  GbProfile *saved = begin_change (library, error);

  if (saved == NULL || !check_name (library, table, preset->name, TRUE, error))
    return FALSE;
  gb_profile_put_preset (saved, table->guid, preset, FALSE);
  if (!table->parameters_suit_any_trace)
    gb_text_set (&gb_profile_find_preset (saved, table->guid, preset->name)->preset->parameters, NULL);
  return end_change (library, error);
}

static GbListedPreset *
begin_change_of (GbLibrary *library, const GbTable *table, const char *name, GError **error)
{
  GbProfile *saved = begin_change (library, error);
  GbListedPreset *listed = saved != NULL ? gb_profile_find_preset (saved, table->guid, name) : NULL;

  if (saved != NULL && listed == NULL)
    g_set_error (error, GB_ERROR, GB_ERROR_USAGE, _ ("You have no preset named “%s”."), name);
  return listed;
}

/* Returns whether it is new. */
static gboolean
import_preset (const GbLibrary *library, const char *graph_guid, const GbPreset *preset)
{
  g_autoptr (GbPreset) copy = gb_preset_copy (preset);
  GbProfile *saved = library->presets[GB_ORIGIN_USER];

  for (guint number = 2;; number++)
    {
      const GbListedPreset *own = gb_profile_find_preset (saved, graph_guid, copy->name);

      if (own != NULL && gb_preset_equal (own->preset, copy))
        return FALSE;
      if (own == NULL &&
          gb_profile_find_preset (library->presets[GB_ORIGIN_BUILT_IN], graph_guid, copy->name) == NULL)
        break;
      g_free (copy->name);
      copy->name = g_strdup_printf ("%s %u", preset->name, number);
    }
  gb_profile_put_preset (saved, graph_guid, copy, FALSE);
  return TRUE;
}

gboolean
gb_library_import (GbLibrary *library, const GbProfile *profile, guint *n_imported, GError **error)
{
  g_autoptr (GbLibrary) offered = g_new0 (GbLibrary, 1);

  if (begin_change (library, error) == NULL)
    return FALSE;
  for (GbOrigin origin = 0; origin < GB_N_ORIGINS; origin++)
    offered->presets[origin] = gb_profile_new ();
  gb_library_add_profile (offered, profile);
  *n_imported = 0;
  for (guint i = 0; i < offered->presets[GB_ORIGIN_PROFILE]->presets->len; i++)
    {
      const GbListedPreset *listed = offered->presets[GB_ORIGIN_PROFILE]->presets->pdata[i];

      *n_imported += import_preset (library, listed->graph_guid, listed->preset);
    }
  return end_change (library, error);
}

gboolean
gb_library_rename (GbLibrary *library, const GbTable *table, const char *name, const char *new_name,
                   GError **error)
{
  GbListedPreset *listed = begin_change_of (library, table, name, error);

  if (listed == NULL || !check_name (library, table, new_name, g_str_equal (name, new_name), error))
    return FALSE;
  gb_text_set (&listed->preset->name, new_name);
  return end_change (library, error);
}

gboolean
gb_library_delete (GbLibrary *library, const GbTable *table, const char *name, GError **error)
{
  GbListedPreset *listed = begin_change_of (library, table, name, error);

  return listed != NULL && g_ptr_array_remove (library->presets[GB_ORIGIN_USER]->presets, listed) &&
         end_change (library, error);
}

const GbCatalogEntry *
gb_catalog_list (void)
{
  static const GbCatalogEntry entries[] = {
    { "overview", N_ ("Overview") },
    { "high-cpu", N_ ("High CPU Usage") },
    { "waits", N_ ("Slow Starts and Hangs") },
    { "drivers", N_ ("Drivers and Interrupts") },
    { "leaks", N_ ("Memory and Handle Leaks") },
    { "disk", N_ ("Disk and File I/O") },
    { "network", N_ ("Network") },
    { "boot", N_ ("Boot and Logon") },
    { "graphics", N_ ("The GPU and Stutter") },
    { "power", N_ ("CPU Speed and Energy") },
    { "dotnet", N_ (".NET") },
    { "procmon", N_ ("Process Monitor Log") },
    { "packets", N_ ("Packet Capture") },
    { "logs", N_ ("Text Log") },
    { NULL },
  };

  return entries;
}

GbProfile *
gb_catalog_load (const char *id)
{
  g_autofree char *name = g_strconcat (id, ".wpaProfile", NULL);

  return load_resource ("catalog/", name, NULL);
}
