#include "model/definitions/gb-table-files.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "model/base/gb-error.h"
#include "model/base/gb-files.h"
#include "model/base/gb-text.h"
#include "model/definitions/gb-definition.h"
#include "model/profile/gb-references.h"
#include "model/sql/gb-sql-names.h"
#include "model/sql/gb-sql-token.h"
#include "model/table/gb-table-registry.h"
#include "resources/gb-profile-resources.h"

#define MAX_FILES 200
#define MAX_DEPTH 4

static GMutex lock;
static const GbTable *const *built_in;
static GPtrArray *added_paths;
static gint n_named;          /* those paths come before the ones from profiles */
static GPtrArray *immortal;   /* the definitions and lists of tables that were ever registered */
static GHashTable *good;      /* path -> the GBytes that it last had without a fault */
static char *loaded_checksum; /* of the paths and contents that were last loaded */
static char **loaded_faults;

typedef struct
{
  GPtrArray *tables;
  GPtrArray *faults;
  GPtrArray *waiting; /* GbDefinitions that are not among the tables yet */
} Load;

static GMutexLocker *
enter (void)
{
  GMutexLocker *locker = g_mutex_locker_new (&lock);

  if (added_paths == NULL)
    {
      added_paths = g_ptr_array_new ();
      immortal = g_ptr_array_new ();
      good = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_bytes_unref);
    }
  return locker;
}

static GbDefinition *
parse (const char *path, GBytes *bytes, GError **error)
{
  return gb_definition_parse (path, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), error);
}

const GbTable *
gb_table_files_load_built_in (const char *name)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = enter ();
  g_autofree char *path = g_strconcat ("/org/goldbar/Goldbar/tables/", name, GB_TABLE_FILE_SUFFIX, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) bytes = g_resource_lookup_data (gb_profile_get_resource (), path, 0, &error);
  GbDefinition *definition = bytes != NULL ? parse (strrchr (path, '/') + 1, bytes, &error) : NULL;

  if (definition == NULL)
    g_error ("%s", error->message);
  g_ptr_array_add (immortal, definition);
  return &definition->table;
}

static gboolean
add_path (const char *path, gboolean is_named, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = enter ();
  g_autofree char *absolute = g_canonicalize_filename (path, NULL);
  g_autofree char *name = g_filename_display_name (path);

  if (!g_file_test (absolute, G_FILE_TEST_EXISTS))
    {
      g_set_error (error, GB_ERROR, GB_ERROR_DEFINITION,
                   _ ("%s: there is no such table definition or folder"), name);
      return FALSE;
    }
  if (!g_ptr_array_find_with_equal_func (added_paths, absolute, g_str_equal, NULL))
    g_ptr_array_insert (added_paths, is_named ? n_named++ : -1, g_steal_pointer (&absolute));
  return TRUE;
}

gboolean
gb_table_files_add (const char *path, GError **error)
{
  return add_path (path, TRUE, error);
}

void
gb_table_files_add_profile (const GbProfile *profile, GPtrArray *notes)
{
  g_auto (GStrv) paths = gb_profile_list_files (profile, GB_REFERENCE_TABLES, notes);

  for (guint i = 0; paths[i] != NULL; i++)
    add_path (paths[i], FALSE, NULL);
}

char **
gb_table_files_list_paths (void)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = enter ();
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();
  g_autofree char *own = g_build_filename (g_get_user_data_dir (), "goldbar", "tables", NULL);

  for (guint i = 0; i < added_paths->len; i++)
    g_strv_builder_add (paths, added_paths->pdata[i]);
  g_strv_builder_add (paths, own);
  return g_strv_builder_end (paths);
}

static char **
list_files (void)
{
  g_auto (GStrv) paths = gb_table_files_list_paths ();
  g_autoptr (GStrvBuilder) files = g_strv_builder_new ();

  for (guint i = 0; paths[i] != NULL; i++)
    if (g_file_test (paths[i], G_FILE_TEST_IS_DIR))
      {
        g_auto (GStrv) inside = gb_list_table_files (paths[i]);

        g_strv_builder_addv (files, (const char **) inside);
      }
    else if (g_file_test (paths[i], G_FILE_TEST_EXISTS))
      g_strv_builder_add (files, paths[i]);
  return g_strv_builder_end (files);
}

static GBytes *
read_file (const char *path, guint number, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);
  GStatBuf status;
  gsize size = 0;
  char *data = NULL;

  if (number >= MAX_FILES)
    g_set_error (error, GB_ERROR, GB_ERROR_DEFINITION,
                 _ ("%s and those after it are left out: at most %d table definitions are read"), name,
                 MAX_FILES);
  else if (g_stat (path, &status) == 0 &&
           (!S_ISREG (status.st_mode) || status.st_size > GB_DEFINITION_MAX_BYTES))
    g_set_error (error, GB_ERROR, GB_ERROR_DEFINITION,
                 _ ("%s: a table definition must be an ordinary file of at most %d MiB"), name,
                 GB_DEFINITION_MAX_BYTES >> 20);
  else
    data = gb_files_read (path, &size, error);
  return data != NULL ? g_bytes_new_take (data, size) : NULL;
}

/* Takes @error. */
static void
add_fault (const Load *load, GError *error)
{
  g_ptr_array_add (load->faults, g_strdup (error->message));
  g_error_free (error);
}

static gboolean
check_clash (const GbDefinition *definition, const GbTable *other, GError **error)
{
  const GbTable *table = &definition->table;
  g_autofree char *name = gb_sql_name_for (table->name);
  g_autofree char *other_name = gb_sql_name_for (other->name);

  if (g_str_equal (name, other_name) || gb_text_names_match (table->name, other->name))
    return gb_definition_fail (definition, definition->root->line, error, _ ("the name “%s” is taken"),
                               table->name);
  if (g_strcmp0 (table->guid, other->guid) == 0 || g_strcmp0 (table->guid, other->older_guid) == 0)
    return gb_definition_fail (definition, definition->root->line, error, _ ("the GUID %s is taken"),
                               table->guid);
  return TRUE;
}

static gboolean
check_identity (const Load *load, const GbDefinition *definition, GError **error)
{
  g_autofree char *name = gb_sql_name_for (definition->table.name);

  if (g_regex_match_simple ("^(this|sql_tables|sql_columns|json_each|json_tree|sqlite_.*)$", name, 0, 0))
    return gb_definition_fail (definition, definition->root->line, error, _ ("the name “%s” is taken"),
                               definition->table.name);
  for (guint i = 0; i < load->tables->len; i++)
    if (!check_clash (definition, load->tables->pdata[i], error))
      return FALSE;
  for (guint i = 0; i < load->waiting->len; i++)
    if (!check_clash (definition, load->waiting->pdata[i], error))
      return FALSE;
  return TRUE;
}

static void
add_file (const Load *load, const char *path, GBytes *bytes)
{
  GError *error = NULL;
  g_autoptr (GbDefinition) definition = parse (path, bytes, &error);

  if (definition != NULL)
    g_hash_table_insert (good, g_strdup (path), g_bytes_ref (bytes));
  else
    {
      add_fault (load, g_steal_pointer (&error));
      definition =
        g_hash_table_contains (good, path) ? parse (path, g_hash_table_lookup (good, path), NULL) : NULL;
    }
  if (definition != NULL && check_identity (load, definition, &error))
    g_ptr_array_add (load->waiting, g_steal_pointer (&definition));
  else if (error != NULL)
    add_fault (load, error);
}

/* The words of all its SQL, in lower case. The tables that it reads are among them. */
static GHashTable *
list_words (const GbDefinition *definition)
{
  GHashTable *words = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i <= definition->n_columns; i++)
    {
      const char *sql = i < definition->n_columns   ? definition->recipes[i].expression
                        : definition->query != NULL ? definition->query->text
                                                    : NULL;

      for (GbSqlToken token = gb_sql_token_at (sql != NULL ? sql : "", 0);
           sql != NULL && token.kind != GB_SQL_TOKEN_END; token = gb_sql_token_at (sql, token.end))
        g_hash_table_add (
          words, g_strstrip (g_strdelimit (
                   g_ascii_strdown (sql + token.start, (gssize) (token.end - token.start)), "\"`[]", ' ')));
    }
  return words;
}

static gboolean
is_named (GHashTable *words, const GbTable *table)
{
  g_autofree char *name = gb_sql_name_for (table->name);

  return g_hash_table_contains (words, name);
}

/* Lets it read the tables so far; of the definitions, only those that count toward its depth. */
static void
bind_tables (const Load *load, GbDefinition *definition, GHashTable *words)
{
  for (guint i = 0; i < load->tables->len; i++)
    {
      const GbTable *table = load->tables->pdata[i];
      const GbDefinition *other = table->presets != NULL ? (const GbDefinition *) table : NULL;
      const gboolean is_query = other != NULL && other->source == GB_SOURCE_SQL;

      if (table->parameters_help != NULL || (other != NULL && !is_named (words, table)))
        continue;
      g_ptr_array_add (definition->readable, (gpointer) table);
      if (!is_named (words, table))
        continue;
      definition->depth = MAX (definition->depth, other != NULL ? other->depth + 1 : 1);
      for (guint j = 0; j < (is_query ? other->needed->len : 1); j++)
        {
          gpointer needed = is_query ? other->needed->pdata[j] : (gpointer) table;

          if (!g_ptr_array_find (definition->needed, needed, NULL))
            g_ptr_array_add (definition->needed, needed);
        }
    }
}

void
gb_table_files_bind_built_in (const GbTable *const *tables)
{
  for (const GbTable *const *table = tables; *table != NULL; table++)
    {
      GbDefinition *definition = (*table)->presets != NULL ? (GbDefinition *) *table : NULL;
      g_autoptr (GHashTable) words = definition != NULL ? list_words (definition) : NULL;

      if (words == NULL || !g_hash_table_contains (words, "select") || definition->readable->len > 0)
        continue;
      for (const GbTable *const *other = tables; *other != NULL; other++)
        if (other != table && (*other)->parameters_help == NULL && is_named (words, *other))
          {
            g_ptr_array_add (definition->readable, (gpointer) *other);
            g_ptr_array_add (definition->needed, (gpointer) *other);
          }
    }
}

/* After the last of its category, if there is one. */
static void
register_definition (const Load *load, GbDefinition *definition)
{
  guint place = load->tables->len;

  for (guint i = 0; i < load->tables->len; i++)
    if (g_str_equal (((const GbTable *) load->tables->pdata[i])->category, definition->table.category))
      place = i + 1;
  g_ptr_array_insert (load->tables, (gint) place, definition);
  g_ptr_array_add (immortal, definition);
}

static gboolean
names_waiting (const Load *load, const GbDefinition *definition, GHashTable *words)
{
  for (guint i = 0; g_hash_table_size (words) > 0 && i < load->waiting->len; i++)
    if (load->waiting->pdata[i] != definition && is_named (words, load->waiting->pdata[i]))
      return TRUE;
  return FALSE;
}

/* A table can read only those that were registered before it, so that no query runs within itself. */
static void
register_in_order (const Load *load)
{
  for (guint round = 0; round <= MAX_DEPTH; round++)
    for (guint i = 0; i < load->waiting->len;)
      {
        GbDefinition *definition = load->waiting->pdata[i];
        g_autoptr (GHashTable) words = list_words (definition);
        const gboolean is_ready = definition->depth == 0 && !names_waiting (load, definition, words);

        if (is_ready)
          bind_tables (load, definition, words);
        if (is_ready && definition->depth <= MAX_DEPTH)
          register_definition (load, g_ptr_array_steal_index (load->waiting, i));
        else
          i++;
      }
  for (guint i = 0; i < load->waiting->len; i++)
    {
      const GbDefinition *definition = load->waiting->pdata[i];
      GError *error = NULL;

      gb_definition_fail (
        definition, (definition->query != NULL ? definition->query : definition->root)->line, &error,
        _ ("the tables that its SQL names read each other in a circle, or more than %d deep"), MAX_DEPTH);
      add_fault (load, error);
    }
}

/* The contents of @files, with NULL for one that cannot be read or is a copy of an earlier one. */
static GPtrArray *
read_files (const Load *load, char *const *files, GChecksum *checksum)
{
  GPtrArray *contents = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);
  g_autoptr (GHashTable) seen = g_hash_table_new (g_bytes_hash, g_bytes_equal);

  for (guint i = 0; files[i] != NULL && i <= MAX_FILES; i++)
    {
      GError *error = NULL;
      GBytes *bytes = read_file (files[i], i, &error);

      g_checksum_update (checksum, (const guchar *) files[i], (gssize) strlen (files[i]) + 1);
      if (bytes == NULL)
        add_fault (load, error);
      else if (g_hash_table_contains (seen, bytes))
        g_clear_pointer (&bytes, g_bytes_unref);
      else
        {
          g_hash_table_add (seen, bytes);
          g_checksum_update (checksum, g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes));
        }
      g_ptr_array_add (contents, bytes);
    }
  return contents;
}

static gboolean
is_gone (gpointer path, gpointer bytes, gpointer files)
{
  return !g_strv_contains (files, path);
}

char **
gb_table_files_load (void)
{
  g_auto (GStrv) files = list_files ();

  /* Without any, the built-in definitions need not be read either. */
  if (files[0] == NULL && g_atomic_pointer_get (&built_in) == NULL)
    return g_new0 (char *, 1);

  const GbTable *const *registered = gb_tables_list ();
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = enter ();
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA256);
  g_autoptr (GPtrArray) tables = g_ptr_array_new_null_terminated (64, NULL, TRUE);
  g_autoptr (GPtrArray) faults = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  g_autoptr (GPtrArray) waiting = g_ptr_array_new_with_free_func ((GDestroyNotify) gb_definition_free);
  const Load load = { tables, faults, waiting };
  g_autoptr (GPtrArray) contents = read_files (&load, files, checksum);

  if (g_strcmp0 (loaded_checksum, g_checksum_get_string (checksum)) == 0)
    return g_strdupv (loaded_faults);
  g_hash_table_foreach_remove (good, is_gone, files);
  if (built_in == NULL)
    g_atomic_pointer_set (&built_in, registered);
  for (const GbTable *const *table = built_in; *table != NULL; table++)
    g_ptr_array_add (tables, (gpointer) *table);
  for (guint i = 0; i < contents->len; i++)
    if (contents->pdata[i] != NULL)
      add_file (&load, files[i], contents->pdata[i]);
  register_in_order (&load);
  g_ptr_array_add (immortal, g_ptr_array_ref (tables));
  gb_tables_set ((const GbTable *const *) tables->pdata);
  gb_text_set (&loaded_checksum, g_checksum_get_string (checksum));
  g_strfreev (loaded_faults);
  loaded_faults = g_strdupv ((char **) faults->pdata);
  return g_strdupv (loaded_faults);
}
