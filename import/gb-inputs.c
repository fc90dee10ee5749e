#include "import/gb-inputs.h"

#include "import/archive/gb-archive.h"
#include "import/archive/gb-file-kind.h"
#include "import/archive/gb-unpack.h"
#include "import/gb-formats.h"
#include "model/base/gb-error.h"
#include "model/base/gb-text.h"
#include "model/store/gb-cache.h"

#include <glib/gi18n.h>

#define HEAD_BYTES 512
/* LTTng's deepest is SESSION/archives/CHUNK/ust/uid/1000/64-bit, and tools put folders of their own above it.
 */
#define MAX_FOLDER_DEPTH 10
#define MAX_SEARCHED_NAMES (GB_MAX_STREAM_FILES + 2000)

gboolean
gb_path_holds_recording (const char *path)
{
  g_autoptr (GbFile) file = gb_file_open (path, NULL);
  guint8 head[HEAD_BYTES] = { 0 };
  const gsize size = file != NULL ? gb_file_read_head (file, head, sizeof head, NULL) : 0;

  return size > 0 &&
         (gb_formats_is_trace (path, head, size) ||
          gb_file_kind_is_packed (gb_file_kind_of_head (head, size)) || gb_formats_recognise (file) != NULL);
}

static int
compare_inputs (gconstpointer a, gconstpointer b)
{
  return strcmp ((*(GbInput *const *) a)->name, (*(GbInput *const *) b)->name);
}

static gboolean
add_if_trace (GbInputs *inputs, const char *path, GError **error)
{
  g_autofree char *name = g_filename_display_basename (path);
  g_autoptr (GError) failure = NULL;
  g_autoptr (GbFile) file = gb_file_open (path, &failure);
  guint8 head[HEAD_BYTES] = { 0 };
  const gsize size = file != NULL ? gb_file_read_head (file, head, sizeof head, &failure) : 0;
  if (g_file_test (path, G_FILE_TEST_IS_DIR))
    return TRUE;
  if (!gb_formats_is_trace (name, head, size))
    {
      if (file != NULL && inputs->left_out->len < GB_MAX_INPUTS && gb_path_holds_recording (path))
        g_ptr_array_add (inputs->left_out, gb_input_new (g_steal_pointer (&file), name));
      return TRUE;
    }
  if (failure != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }
  g_ptr_array_add (inputs->opened, gb_input_new (g_steal_pointer (&file), name));
  return TRUE;
}

static gboolean
is_stream (const guint8 *head, gsize size)
{
  for (const GbTraceFormat *const *format = gb_formats; *format != NULL; format++)
    if ((*format)->is_folder && (*format)->recognise (head, size))
      return TRUE;
  return FALSE;
}

gboolean
gb_file_is_part_of_folder (const GbFile *file)
{
  guint8 head[HEAD_BYTES] = { 0 };
  const gsize size = gb_file_read_head (file, head, sizeof head, NULL);

  return is_stream (head, size);
}

/* Text logs lie beside most traces, and are not worth a note. */
static GbMemberKind
classify_member (const char *name, const guint8 *head, gsize size)
{
  if (gb_formats_is_trace (name, head, size))
    return is_stream (head, size) ? GB_MEMBER_STREAM : GB_MEMBER_TRACE;
  for (const GbTraceFormat *const *format = gb_formats; *format != NULL; format++)
    if (!(*format)->recorder.is_text_log && (*format)->recognise (head, size))
      return GB_MEMBER_APART;
  return GB_MEMBER_OTHER;
}

/* Adds the recordings that are folders, at or below @path. Each file of such a folder counts, as its start
 * may be damaged. @prefix starts their names. */
static gboolean
search_folders (GbInputs *inputs, const char *path, const char *prefix, guint depth, guint *n_searched,
                GError **error)
{
  g_autoptr (GDir) folder = depth <= MAX_FOLDER_DEPTH ? g_dir_open (path, 0, NULL) : NULL;
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (gb_input_free);
  g_autoptr (GError) failure = NULL;
  gboolean is_recording = FALSE;

  for (const char *name; folder != NULL && inputs->opened->len <= GB_MAX_STREAM_FILES &&
                         files->len <= GB_MAX_STREAM_FILES && (name = g_dir_read_name (folder)) != NULL;)
    {
      /* The limit ends a search that finds nothing, and never cuts a recording short. */
      if (inputs->opened->len == 0 && !is_recording && ++*n_searched > MAX_SEARCHED_NAMES)
        return TRUE;

      g_autofree char *child = g_build_filename (path, name, NULL);
      g_autofree char *shown = g_filename_display_name (name);
      g_autofree char *whole = g_build_path ("/", prefix, shown, NULL);
      GbFile *file = *name != '.' && g_file_test (child, G_FILE_TEST_IS_REGULAR)
                       ? gb_file_open (child, failure == NULL ? &failure : NULL)
                       : NULL;

      if (file != NULL)
        {
          is_recording |= gb_file_is_part_of_folder (file);
          g_ptr_array_add (files, gb_input_new (file, whole));
        }
      else if (*name != '.' && !g_file_test (child, G_FILE_TEST_IS_SYMLINK) &&
               !search_folders (inputs, child, whole, depth + 1, n_searched, error))
        return FALSE;
    }
  /* Nothing would tell that the events of its CPU are missing. */
  if (is_recording && failure != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }
  if (is_recording)
    g_ptr_array_extend_and_steal (inputs->opened, g_steal_pointer (&files));
  return TRUE;
}

static gboolean
has_whole_traces (const GbInputs *inputs)
{
  for (guint i = 0; i < inputs->opened->len; i++)
    if (!gb_file_is_part_of_folder (((const GbInput *) inputs->opened->pdata[i])->file))
      return TRUE;
  return FALSE;
}

/* With no trace of several parts, a folder stands for its one recording of another format. Returns how many
 * it has. Text logs lie beside most traces, so they do not count, and a compressed file does only if it is
 * alone. */
static guint
take_lone_recording (GbInputs *inputs)
{
  guint count = 0;
  guint last = 0;

  for (guint i = 0; i < inputs->left_out->len; i++)
    {
      const GbFile *file = ((const GbInput *) inputs->left_out->pdata[i])->file;
      const GbFileKind kind = gb_file_get_kind (file);
      const GbTraceFormat *format = gb_file_kind_is_packed (kind) ? NULL : gb_formats_recognise (file);

      if (format != NULL ? !format->recorder.is_text_log : kind == GB_FILE_GZIP && inputs->left_out->len == 1)
        {
          count++;
          last = i;
        }
    }
  if (count == 1)
    g_ptr_array_add (inputs->opened, g_ptr_array_steal_index (inputs->left_out, last));
  return count;
}

/* Symbols may be compressed, and their folders large. */
static gboolean
may_hold_traces (const char *name)
{
  g_autofree char *folded = g_ascii_strdown (name, -1);

  return *name != '.' && !g_str_has_suffix (name, "_") && !g_str_has_suffix (folded, ".symbols") &&
         !g_str_has_suffix (folded, ".ngenpdb");
}

/* An archive may hold anything, so it counts as a trace only by its name. Returns whether the file is one of
 * a recording that is a folder. */
static gboolean
note_file_below (GbInputs *inputs, const char *path, const char *name, gboolean has_streams)
{
  g_autoptr (GbFile) file = g_file_test (path, G_FILE_TEST_IS_REGULAR) ? gb_file_open (path, NULL) : NULL;
  g_autofree char *folded = g_ascii_strdown (name, -1);
  guint8 head[HEAD_BYTES] = { 0 };
  const gsize size = file != NULL ? gb_file_read_head (file, head, sizeof head, NULL) : 0;
  const gboolean is_packed = gb_file_kind_is_packed (gb_file_kind_of_head (head, size));
  const GbMemberKind kind = size > 0 ? classify_member (name, head, size) : GB_MEMBER_OTHER;

  if ((kind == GB_MEMBER_OTHER && !is_packed) || (kind == GB_MEMBER_STREAM && has_streams))
    return kind == GB_MEMBER_STREAM;
  if (!is_packed || strstr (folded, ".etl.") != NULL)
    {
      inputs->n_below++;
      if (inputs->first_below == NULL || strcmp (name, inputs->first_below) < 0)
        gb_text_set (&inputs->first_below, name);
    }
  if (inputs->left_out->len < GB_MAX_INPUTS)
    {
      GbInput *input = gb_input_new (NULL, name);

      input->size_bytes = gb_file_get_size (file);
      g_ptr_array_add (inputs->left_out, input);
    }
  return kind == GB_MEMBER_STREAM;
}

/* With @has_streams, the recordings that are folders have been taken. */
static void
note_traces_below (GbInputs *inputs, const char *path, const char *prefix, guint depth, gboolean has_streams,
                   guint *n_searched)
{
  g_autoptr (GDir) folder = depth <= MAX_FOLDER_DEPTH ? g_dir_open (path, 0, NULL) : NULL;

  for (const char *name;
       folder != NULL && ++*n_searched <= MAX_SEARCHED_NAMES && (name = g_dir_read_name (folder)) != NULL;)
    {
      g_autofree char *child = g_build_filename (path, name, NULL);
      g_autofree char *shown = g_filename_display_name (name);
      g_autofree char *whole = g_build_path ("/", prefix, shown, NULL);

      if (!may_hold_traces (name))
        continue;
      if (g_file_test (child, G_FILE_TEST_IS_DIR) && !g_file_test (child, G_FILE_TEST_IS_SYMLINK))
        note_traces_below (inputs, child, whole, depth + 1, has_streams, n_searched);
      else if (depth > 0 && note_file_below (inputs, child, whole, has_streams))
        return;
    }
}

static void
refuse_without_traces (const GbInputs *inputs, const char *shown, GError **error)
{
  if (inputs->left_out->len == 0)
    g_set_error (error, GB_ERROR, GB_ERROR_NOT_A_TRACE,
                 _ ("%s: the folder holds no .etl file or other trace"), shown);
  else
    g_set_error (error, GB_ERROR, GB_ERROR_NOT_A_TRACE,
                 _ ("%s: the folder is no single trace, but has recordings such as %s. Name one of them, or "
                    "ask them all with --each"),
                 shown, ((const GbInput *) inputs->left_out->pdata[0])->name);
}

static gboolean
open_folder (GbInputs *inputs, const char *path, GError **error)
{
  g_autoptr (GDir) folder = g_dir_open (path, 0, error);
  g_autofree char *shown = g_filename_display_name (path);

  if (folder == NULL)
    return FALSE;
  for (const char *name; inputs->opened->len <= GB_MAX_INPUTS && (name = g_dir_read_name (folder)) != NULL;)
    {
      g_autofree char *file = g_build_filename (path, name, NULL);

      if (!add_if_trace (inputs, file, error))
        return FALSE;
    }
  const gboolean is_tree = !has_whole_traces (inputs);

  if (is_tree)
    {
      g_ptr_array_set_size (inputs->opened, 0);
      if (!search_folders (inputs, path, "", 0, &(guint){ 0 }, error))
        return FALSE;
    }
  const guint n_apart = inputs->opened->len == 0 ? take_lone_recording (inputs) : 0;

  note_traces_below (inputs, path, "", 0, is_tree, &(guint){ 0 });

  g_ptr_array_sort (inputs->opened, compare_inputs);
  g_ptr_array_sort (inputs->left_out, compare_inputs);
  if (n_apart > 1)
    g_set_error (error, GB_ERROR, GB_ERROR_NOT_A_TRACE,
                 _ ("%s holds %u separate recordings. Open one, ask them all with --each, or name several "
                    "with --together"),
                 shown, n_apart);
  else if (inputs->opened->len == 0)
    refuse_without_traces (inputs, shown, error);
  else if (is_tree && inputs->opened->len > GB_MAX_STREAM_FILES)
    g_set_error (error, GB_ERROR, GB_ERROR_NOT_A_TRACE,
                 _ ("%s is past a limit: it holds over %u stream files"), shown, GB_MAX_STREAM_FILES);
  else if (!is_tree && inputs->opened->len > GB_MAX_INPUTS)
    g_set_error (error, GB_ERROR, GB_ERROR_NOT_A_TRACE, _ ("%s is past a limit: it holds over %u traces"),
                 shown, GB_MAX_INPUTS);
  else
    return TRUE;
  return FALSE;
}

GbInputs *
gb_inputs_open (const char *path, GError **error)
{
  g_autoptr (GbInputs) inputs = g_new0 (GbInputs, 1);

  inputs->opened = g_ptr_array_new_with_free_func (gb_input_free);
  inputs->left_out = g_ptr_array_new_with_free_func (gb_input_free);
  if (g_file_test (path, G_FILE_TEST_IS_DIR))
    return open_folder (inputs, path, error) ? g_steal_pointer (&inputs) : NULL;

  g_autofree char *name = g_filename_display_basename (path);
  GbFile *file = gb_file_open (path, error);

  if (file == NULL)
    return NULL;
  if (gb_file_is_part_of_folder (file))
    {
      g_autofree char *folder = g_path_get_dirname (path);

      gb_file_close (file);
      return open_folder (inputs, folder, error) ? g_steal_pointer (&inputs) : NULL;
    }
  g_ptr_array_add (inputs->opened, gb_input_new (file, name));
  return g_steal_pointer (&inputs);
}

GbInputs *
gb_inputs_open_of_set (const GbSetFile *file, GError **error)
{
  GbInputs *inputs = gb_inputs_open (file->path, error);

  if (inputs != NULL)
    inputs->within = g_strdup (file->within);
  return inputs;
}

void
gb_inputs_free (GbInputs *inputs)
{
  g_clear_pointer (&inputs->items, g_ptr_array_unref);
  g_ptr_array_unref (inputs->opened);
  g_ptr_array_unref (inputs->left_out);
  g_free (inputs->within);
  g_free (inputs->first_below);
  g_free (inputs);
}

gboolean
gb_inputs_check_below (const GbInputs *inputs, const char *path, GError **error)
{
  g_autofree char *shown = g_filename_display_name (path);

  if (inputs->n_below > 0)
    g_set_error (
      error, GB_ERROR, GB_ERROR_NOT_A_TRACE,
      ngettext ("%s: at least %u more trace lies in a subfolder: %s. Name one trace, ask them all with "
                "--each, or take only the files directly in the folder with --together",
                "%s: at least %u more traces lie in subfolders, such as %s. Name one trace, ask them all "
                "with --each, or take only the files directly in the folder with --together",
                inputs->n_below),
      shown, inputs->n_below, inputs->first_below);
  return inputs->n_below == 0;
}

char *
gb_inputs_identify (const GbInputs *inputs, GError **error)
{
  g_autoptr (GString) identity = g_string_new (NULL);

  for (guint i = 0; i < inputs->opened->len; i++)
    {
      const GbInput *input = inputs->opened->pdata[i];
      g_autofree char *part = gb_cache_identify (input->file, error);

      if (part == NULL)
        return NULL;
      g_string_append_printf (identity, "%s %s\n", part, input->name);
    }
  for (guint i = 0; i < inputs->left_out->len; i++)
    g_string_append_printf (identity, "%s\n", ((const GbInput *) inputs->left_out->pdata[i])->name);
  return g_strdup (identity->str);
}

/* The format of each of @items, or NULL. A file that lies among those of a recording that is a folder belongs
 * to it, whatever it starts with. */
static GPtrArray *
recognise_items (const GPtrArray *items)
{
  g_autoptr (GHashTable) by_folder = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GPtrArray *formats = g_ptr_array_new ();

  for (guint i = 0; i < items->len; i++)
    {
      const GbInput *item = items->pdata[i];
      const GbTraceFormat *format = gb_formats_recognise (item->file);

      g_ptr_array_add (formats, (gpointer) format);
      if (format != NULL && format->is_folder)
        g_hash_table_insert (by_folder, g_path_get_dirname (item->name), (gpointer) format);
    }
  for (guint i = 0; i < items->len; i++)
    {
      const GbTraceFormat *format = formats->pdata[i];
      g_autofree char *folder = g_path_get_dirname (((const GbInput *) items->pdata[i])->name);

      if ((format == NULL || !format->has_parts) && g_hash_table_contains (by_folder, folder))
        formats->pdata[i] = g_hash_table_lookup (by_folder, folder);
    }
  return formats;
}

/* A recording is of one format: the first in the list that any of the files has. The others are left out. */
static const GbTraceFormat *
choose_format (GbInputs *inputs)
{
  GPtrArray *items = inputs->items;
  g_autoptr (GPtrArray) formats = recognise_items (items);
  const GbTraceFormat *const *chosen = gb_formats;

  for (guint i = 0; i < items->len; i++)
    {
      const GbTraceFormat *format = formats->pdata[i];

      if (format == NULL)
        format = gb_formats_find_refuser (((const GbInput *) items->pdata[i])->file);
      formats->pdata[i] = (gpointer) (format->has_parts || items->len == 1 ? format : gb_formats[0]);
    }
  while (!g_ptr_array_find (formats, *chosen, NULL))
    chosen++;
  for (guint i = items->len; i-- > 0;)
    if (formats->pdata[i] != *chosen)
      g_ptr_array_add (inputs->left_out, g_ptr_array_steal_index (items, i));
  return *chosen;
}

static GPtrArray *
unpack_folder (const GbFile *package, const char *folder, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) members = gb_archive_list (package, cancellable, error);
  g_autoptr (GPtrArray) items = g_ptr_array_new_with_free_func (gb_input_free);

  if (members == NULL)
    return NULL;
  for (guint i = 0; i < members->len; i++)
    {
      const GbArchiveMember *member = members->pdata[i];

      if (!g_str_has_prefix (member->name, folder))
        continue;

      if (items->len == GB_MAX_STREAM_FILES)
        {
          g_set_error (error, GB_ERROR, GB_ERROR_NOT_A_TRACE,
                       _ ("%s is past a limit: it holds over %u stream files"), folder, GB_MAX_STREAM_FILES);
          return NULL;
        }

      GbFile *file = gb_archive_open_member (package, member, cancellable, error);

      if (file == NULL)
        return NULL;
      g_ptr_array_add (items, gb_input_new (file, member->name + strlen (folder)));
    }
  if (items->len > 0)
    return g_steal_pointer (&items);
  g_set_error (error, GB_ERROR, GB_ERROR_NOT_A_TRACE, _ ("the package has nothing in %s"), folder);
  return NULL;
}

const GbTraceFormat *
gb_inputs_unpack (GbInputs *inputs, GCancellable *cancellable, GError **error)
{
  const GbInput *first = inputs->opened->pdata[0];

  if (inputs->within != NULL)
    inputs->items = unpack_folder (first->file, inputs->within, cancellable, error);
  else if (gb_file_kind_is_packed (gb_file_get_kind (first->file)))
    inputs->items =
      gb_unpack_traces (first, classify_member, inputs->left_out, &inputs->n_damaged, cancellable, error);
  else
    inputs->items = g_ptr_array_ref (inputs->opened);
  return inputs->items != NULL ? choose_format (inputs) : NULL;
}

gboolean
gb_inputs_check_unchanged (const GbInputs *inputs, GError **error)
{
  for (guint i = 0; i < inputs->opened->len; i++)
    if (!gb_file_check_unchanged (((const GbInput *) inputs->opened->pdata[i])->file, error))
      return FALSE;
  return TRUE;
}
