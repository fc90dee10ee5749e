#include "import/gb-package-writer.h"

#include <glib/gi18n.h>

#include "import/archive/gb-zip-writer.h"
#include "import/gb-inputs.h"
#include "import/gb-package-names.h"
#include "import/gb-package.h"
#include "import/gb-sets.h"
#include "model/base/gb-files.h"
#include "model/base/gb-text.h"
#include "model/definitions/gb-table-files.h"
#include "model/session/gb-compare-setup.h"
#include "model/trace/gb-log-facts.h"

#define BLOCK_BYTES ((gsize) 1 << 20)

struct GbPackageWriter
{
  GbTrace *trace;
  GbProfile *tabs;
  GbProfile *bookmarks;
  GPtrArray *files[GB_N_PACKAGED_KINDS]; /* their paths */
  gboolean joins_any_files;
  gboolean replaces_package;
  gboolean drops_comparisons;
  char *function; /* each may be NULL */
  char *sql;
};

static GbProfile *
copy_profile (const GbProfile *profile, GError **error)
{
  g_autofree char *xml = gb_profile_to_xml (profile);

  return gb_profile_parse (xml, strlen (xml), error);
}

static void
add_files (GbPackageWriter *writer, GbReferenceKind kind, char *const *paths)
{
  for (; paths != NULL && *paths != NULL; paths++)
    {
      g_autofree char *path = g_canonicalize_filename (*paths, NULL);

      if (g_file_test (path, G_FILE_TEST_IS_REGULAR) &&
          !g_ptr_array_find_with_equal_func (writer->files[kind], path, g_str_equal, NULL))
        g_ptr_array_add (writer->files[kind], g_steal_pointer (&path));
    }
}

/* The package has the files themselves, and so none of their paths on this machine. */
static void
take_referenced_files (GbPackageWriter *writer)
{
  g_auto (GStrv) places = gb_table_files_list_paths ();

  for (GbReferenceKind kind = 0; kind < GB_N_PACKAGED_KINDS; kind++)
    {
      g_auto (GStrv) paths = gb_profile_list_files (writer->tabs, kind, NULL);

      add_files (writer, kind, paths);
      gb_profile_remove_files (writer->tabs, kind);
      gb_profile_remove_files (writer->bookmarks, kind);
    }
  add_files (writer, GB_REFERENCE_TABLES, places);
  for (guint i = 0; places[i] != NULL; i++)
    {
      g_auto (GStrv) paths = gb_list_table_files (places[i]);

      add_files (writer, GB_REFERENCE_TABLES, paths);
    }
}

static gboolean
needs_another_trace (const GbTabState *tab)
{
  g_auto (GbCompareSetup) setup = { 0 };

  if (tab->comparison != NULL)
    gb_compare_setup_parse (&setup, tab->comparison);
  return setup.paths[0] != NULL || setup.paths[1] != NULL;
}

/* A bookmark on such a tab keeps its name and its note. */
static void
drop_comparisons (GbPackageWriter *writer)
{
  for (guint i = writer->tabs->tabs->len; i-- > 0;)
    if (needs_another_trace (writer->tabs->tabs->pdata[i]))
      {
        g_ptr_array_remove_index (writer->tabs->tabs, i);
        writer->drops_comparisons = TRUE;
      }
  for (guint i = 0; i < writer->bookmarks->tabs->len; i++)
    {
      GbTabState *bookmark = writer->bookmarks->tabs->pdata[i];

      if (needs_another_trace (bookmark))
        {
          gb_text_set (&bookmark->comparison, NULL);
          g_ptr_array_set_size (bookmark->graphs, 0);
        }
    }
}

GbPackageWriter *
gb_package_writer_new (GbTrace *trace, const GbProfile *tabs, const GbProfile *bookmarks,
                       const GbPackageExtras *extras, GError **error)
{
  g_autoptr (GbPackageWriter) writer = g_new0 (GbPackageWriter, 1);

  for (GbReferenceKind kind = 0; kind < GB_N_PACKAGED_KINDS; kind++)
    writer->files[kind] = g_ptr_array_new_with_free_func (g_free);
  writer->trace = gb_trace_ref (trace);
  writer->joins_any_files = extras->joins_any_files;
  writer->replaces_package = extras->replaces_package;
  writer->function = g_strdup (extras->function);
  writer->sql = g_strdup (extras->sql);
  writer->tabs = copy_profile (tabs, error);
  writer->bookmarks = writer->tabs != NULL ? copy_profile (bookmarks, error) : NULL;
  if (writer->bookmarks == NULL)
    return NULL;
  add_files (writer, GB_REFERENCE_STACK_TAGS, extras->first_tag_files);
  take_referenced_files (writer);
  add_files (writer, GB_REFERENCE_STACK_TAGS, extras->last_tag_files);
  add_files (writer, GB_REFERENCE_REGIONS, extras->region_files);
  drop_comparisons (writer);
  return g_steal_pointer (&writer);
}

void
gb_package_writer_free (GbPackageWriter *writer)
{
  for (GbReferenceKind kind = 0; kind < GB_N_PACKAGED_KINDS; kind++)
    g_ptr_array_unref (writer->files[kind]);
  g_clear_pointer (&writer->tabs, gb_profile_free);
  g_clear_pointer (&writer->bookmarks, gb_profile_free);
  gb_trace_unref (writer->trace);
  g_free (writer->function);
  g_free (writer->sql);
  g_free (writer);
}

/* Takes @text. */
static void
add_item (GString *out, char *text)
{
  gb_text_append_printable (g_string_append (out, "\n• "), text);
  g_free (text);
}

static void
describe_files (GString *out, const char *title, const GPtrArray *paths)
{
  g_autoptr (GString) line = g_string_new (title);

  for (guint i = 0; i < paths->len; i++)
    {
      g_autofree char *name = g_filename_display_basename (paths->pdata[i]);

      g_string_append_printf (line, "%s %s", i > 0 ? "," : "", name);
    }
  if (paths->len > 0)
    add_item (out, g_strdup (line->str));
}

static char *
name_files (const GbTrace *trace)
{
  const GbJoined *joined = gb_trace_get_joined (trace);

  char *packaged = gb_package_read_word (gb_trace_get_path (trace), GB_PACKAGE_TRACE_NAME);

  if (packaged != NULL && joined == NULL)
    return packaged;
  g_free (packaged);
  if (joined == NULL)
    return g_filename_display_basename (gb_trace_get_path (trace));

  GString *names = g_string_new (NULL);

  for (guint i = 0; i < joined->files->len; i++)
    g_string_append_printf (names, "%s%s", i > 0 ? " + " : "", gb_joined_get_file (joined, i)->name);
  return g_string_free (names, FALSE);
}

char *
gb_package_writer_describe (const GbPackageWriter *writer)
{
  const GPtrArray *modules = gb_trace_get_modules (writer->trace);
  const guint n_named = modules != NULL ? gb_code_modules_count_loaded (modules) : 0;
  const guint n_tabs = writer->tabs->tabs->len;
  const guint n_bookmarks = writer->bookmarks->tabs->len;
  g_autofree char *name = name_files (writer->trace);
  GString *out = g_string_new (_ ("The package holds:"));

  add_item (
    out, g_strdup_printf (_ ("The whole trace %s, whatever the zoom and filters. It may hold private data: "
                             "user and computer names, command lines, file paths and network traffic"),
                          name));
  if (n_tabs > 0)
    add_item (out, g_strdup_printf (ngettext ("%u tab, with its zoom and filters",
                                              "%u tabs, with their zoom and filters", n_tabs),
                                    n_tabs));
  if (n_bookmarks > 0)
    add_item (out, g_strdup_printf (
                     ngettext ("%u bookmark, with its note", "%u bookmarks, with their notes", n_bookmarks),
                     n_bookmarks));
  if (writer->function != NULL)
    add_item (out, g_strdup (_ ("The name of the function in the Source pane")));
  if (writer->sql != NULL)
    add_item (out, g_strdup (_ ("The text in the SQL Console")));
  if (n_named > 0)
    add_item (
      out,
      g_strdup_printf (
        ngettext (
          "The names, source paths and line numbers of the functions that the trace uses, for %u module",
          "The names, source paths and line numbers of the functions that the trace uses, for %u modules",
          n_named),
        n_named));
  describe_files (out, _ ("Stack tags:"), writer->files[GB_REFERENCE_STACK_TAGS]);
  describe_files (out, _ ("Regions:"), writer->files[GB_REFERENCE_REGIONS]);
  describe_files (out, _ ("Table definitions:"), writer->files[GB_REFERENCE_TABLES]);
  g_string_append_printf (out, "\n\n%s",
                          _ ("It holds no symbol files, programs, source code, manifests or memory dumps."));
  if (n_named == 0)
    g_string_append_printf (out, " %s", _ ("No symbols are loaded, so it adds no function names."));
  if (writer->drops_comparisons)
    g_string_append_printf (out, " %s", _ ("Tabs that compare with another trace are left out."));
  return g_string_free (out, FALSE);
}

static gboolean
write_profile (GbZipWriter *zip, const char *name, const GbProfile *profile, GError **error)
{
  g_autofree char *xml = gb_profile_to_xml (profile);

  return gb_zip_writer_add (zip, name, xml, strlen (xml), error);
}

static gboolean
write_files (GbZipWriter *zip, GbReferenceKind kind, const GPtrArray *paths, GError **error)
{
  for (guint i = 0; i < paths->len; i++)
    {
      gsize size;
      g_autofree char *data = gb_files_read (paths->pdata[i], &size, error);
      g_autofree char *base = g_filename_display_basename (paths->pdata[i]);
      g_autofree char *name = g_strdup_printf ("%s%u/%s", gb_package_get_folder (kind), i + 1, base);

      if (data == NULL || !gb_zip_writer_add (zip, name, data, size, error))
        return FALSE;
    }
  return TRUE;
}

/* Writes nothing for no @text. */
static gboolean
write_text (GbZipWriter *zip, const char *name, const char *text, GError **error)
{
  return text == NULL || gb_zip_writer_add (zip, name, text, strlen (text), error);
}

static gboolean
write_log_clock (GbZipWriter *zip, const GbTrace *trace, GError **error)
{
  g_autofree char *year = g_strdup_printf ("%u", gb_log_get_given_year (trace));
  const char *zone = gb_log_get_given_zone (trace);

  return (gb_log_get_given_year (trace) == 0 ||
          gb_zip_writer_add (zip, GB_PACKAGE_LOG_YEAR, year, strlen (year), error)) &&
         write_text (zip, GB_PACKAGE_LOG_ZONE, zone, error);
}

/* The tabs come first, as a reader knows a package by its first member. */
static gboolean
write_work (GbZipWriter *zip, const GbPackageWriter *writer, GError **error)
{
  g_autoptr (GBytes) names = gb_package_names_write (writer->trace);
  g_autofree char *trace_name = name_files (writer->trace);
  gboolean is_written =
    write_profile (zip, GB_PACKAGE_TABS, writer->tabs, error) &&
    write_profile (zip, GB_PACKAGE_BOOKMARKS, writer->bookmarks, error) &&
    (g_bytes_get_size (names) == 0 ||
     gb_zip_writer_add (zip, GB_PACKAGE_NAMES, g_bytes_get_data (names, NULL), g_bytes_get_size (names),
                        error)) &&
    (!writer->joins_any_files || gb_zip_writer_add (zip, GB_PACKAGE_TOGETHER, "\n", 1, error)) &&
    write_text (zip, GB_PACKAGE_TRACE_NAME, trace_name, error) &&
    write_text (zip, GB_PACKAGE_FUNCTION, writer->function, error) &&
    write_text (zip, GB_PACKAGE_SQL, writer->sql, error) && write_log_clock (zip, writer->trace, error);

  for (GbReferenceKind kind = 0; is_written && kind < GB_N_PACKAGED_KINDS; kind++)
    is_written = write_files (zip, kind, writer->files[kind], error);
  return is_written;
}

/* A name from an archive could lead another program out of the folder that it unpacks to. */
static char *
name_trace_member (const char *folder, const GbInput *input)
{
  g_autofree char *name = g_strdelimit (g_strdup (input->name), "\\:", '_');
  const gboolean keeps_folders = gb_file_is_part_of_folder (input->file);

  /* With no dot in a folder's name and no slash at the start, folders lead nowhere else. */
  for (char *at = name; *at != '\0'; at++)
    if (*at == '/' ? !keeps_folders || at == name : keeps_folders && *at == '.')
      *at = '_';
  return g_strconcat (folder, name, NULL);
}

static gboolean
write_traces (GbZipWriter *zip, const char *folder, const GPtrArray *inputs, const GbImportOptions *options,
              GError **error)
{
  g_autofree guint8 *block = g_malloc (BLOCK_BYTES);
  guint64 total_bytes = 0;
  guint64 done_bytes = 0;

  for (guint i = 0; i < inputs->len; i++)
    total_bytes += gb_file_get_size (((const GbInput *) inputs->pdata[i])->file);
  for (guint i = 0; i < inputs->len; i++)
    {
      const GbInput *input = inputs->pdata[i];
      const guint64 size_bytes = gb_file_get_size (input->file);
      g_autofree char *name = name_trace_member (folder, input);

      if (!gb_zip_writer_start_member (zip, name, size_bytes, error))
        return FALSE;
      for (guint64 at = 0; at < size_bytes; at += BLOCK_BYTES)
        {
          const gsize size = MIN (BLOCK_BYTES, size_bytes - at);

          if (!gb_file_read (input->file, at, block, size, error) ||
              !gb_zip_writer_write (zip, block, size, error))
            return FALSE;
          done_bytes += size;
          gb_import_report_progress (options, (double) done_bytes / (double) total_bytes);
          if (g_cancellable_set_error_if_cancelled (options->cancellable, error))
            return FALSE;
        }
    }
  return TRUE;
}

/* Only the traces are taken from an archive, and not the symbol files beside them. */
static gboolean
write_recording (GbZipWriter *zip, const char *folder, const GbSetFile *file, const GbImportOptions *options,
                 GError **error)
{
  g_autoptr (GbInputs) inputs = gb_inputs_open_of_set (file, error);

  return inputs != NULL && gb_inputs_unpack (inputs, options->cancellable, error) != NULL &&
         write_traces (zip, folder, inputs->items, options, error) &&
         gb_inputs_check_unchanged (inputs, error);
}

static gboolean
write_recordings (GbZipWriter *zip, const char *path, const GbImportOptions *options, GError **error)
{
  g_autoptr (GbFileSet) set = NULL;

  if (!gb_sets_read (path, &set, error))
    return FALSE;
  if (set == NULL)
    return write_recording (zip, "", &(GbSetFile){ .path = (char *) path }, options, error);

  g_autofree char *text = gb_file_set_to_text (set, TRUE);
  gboolean is_written = gb_zip_writer_add (zip, GB_PACKAGE_SET, text, strlen (text), error);

  for (guint i = 0; is_written && i < set->files->len; i++)
    {
      g_autofree char *folder = gb_file_set_name_folder (i);

      is_written = write_recording (zip, folder, set->files->pdata[i], options, error);
    }
  return is_written;
}

gboolean
gb_package_writer_save (const GbPackageWriter *writer, const char *path, GbProgressFunc progress,
                        gpointer progress_data, GCancellable *cancellable, GError **error)
{
  const GbImportOptions options = { .progress = progress,
                                    .progress_data = progress_data,
                                    .cancellable = cancellable };
  const gboolean replaces = writer->replaces_package && gb_path_is_package (path);
  GbNewFile *file = (replaces ? gb_new_file_open_unguarded : gb_new_file_open) (path, error);
  g_autoptr (GbZipWriter) zip = file != NULL ? gb_zip_writer_new (file, error) : NULL;

  return zip != NULL && write_work (zip, writer, error) &&
         write_recordings (zip, gb_trace_get_path (writer->trace), &options, error) &&
         gb_zip_writer_commit (zip, error);
}
