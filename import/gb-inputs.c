#include "import/gb-inputs.h"

#include "import/archive/gb-unpack.h"
#include "import/formats/perf/gb-perf.h"
#include "import/gb-file-kind.h"
#include "model/base/gb-error.h"
#include "model/store/gb-cache.h"

#include <glib/gi18n.h>

#define HEAD_BYTES 512

GbInput *
gb_input_new (GbFile *file, const char *name)
{
  return g_memdup2 (&(GbInput){ file, g_strdup (name) }, sizeof (GbInput));
}

void
gb_input_free (gpointer data)
{
  GbInput *input = data;

  g_clear_pointer (&input->file, gb_file_close);
  g_free (input->name);
  g_free (input);
}

gboolean
gb_input_is_trace (const char *name, const guint8 *head, gsize size)
{
  const char *dot = strrchr (name, '.');
  const char *slash = strrchr (name, '/');
  GbFileKind kind = gb_file_kind_of_head (head, size);

  /* macOS adds a "._" twin of each file, with its attributes. */
  return kind == GB_FILE_ETL || kind == GB_FILE_PROCMON ||
         (kind == GB_FILE_OTHER && dot != NULL && g_ascii_strcasecmp (dot, ".etl") == 0 &&
          !g_str_has_prefix (slash != NULL ? slash + 1 : name, "._"));
}

gboolean
gb_path_holds_recording (const char *path)
{
  g_autoptr (GbFile) file = gb_file_open (path, NULL);
  guint8 head[HEAD_BYTES] = { 0 };
  const gsize size = file != NULL ? MIN (sizeof head, gb_file_get_size (file)) : 0;

  return size > 0 && gb_file_read (file, 0, head, size, NULL) &&
         (gb_input_is_trace (path, head, size) || gb_file_kind_of_head (head, size) != GB_FILE_OTHER ||
          gb_perf_recognise (file));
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
  gsize size = file != NULL ? MIN (sizeof head, gb_file_get_size (file)) : 0;

  if (file != NULL)
    gb_file_read (file, 0, head, size, &failure);
  if (g_file_test (path, G_FILE_TEST_IS_DIR))
    return TRUE;
  if (!gb_input_is_trace (name, head, size))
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
  g_ptr_array_sort (inputs->opened, compare_inputs);
  g_ptr_array_sort (inputs->left_out, compare_inputs);
  if (inputs->opened->len == 0)
    g_set_error (error, GB_ERROR, GB_ERROR_NOT_A_TRACE, _ ("%s: the folder holds no .etl file"), shown);
  else if (inputs->opened->len > GB_MAX_INPUTS)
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
  g_ptr_array_add (inputs->opened, gb_input_new (file, name));
  return g_steal_pointer (&inputs);
}

void
gb_inputs_free (GbInputs *inputs)
{
  g_clear_pointer (&inputs->items, g_ptr_array_unref);
  g_ptr_array_unref (inputs->opened);
  g_ptr_array_unref (inputs->left_out);
  g_free (inputs);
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

static gboolean
is_procmon_log (const GbInput *input)
{
  return gb_file_get_kind (input->file) == GB_FILE_PROCMON;
}

/* A recording is of one format. Of a bundle that has both, the .etl files are meant. */
static void
drop_logs_among_traces (GPtrArray *items, GPtrArray *left_out)
{
  guint n_logs = 0;

  for (guint i = 0; i < items->len; i++)
    n_logs += is_procmon_log (items->pdata[i]);
  if (n_logs == items->len)
    return;
  for (guint i = items->len; n_logs > 0 && i-- > 0;)
    if (is_procmon_log (items->pdata[i]))
      g_ptr_array_add (left_out, g_ptr_array_steal_index (items, i));
}

gboolean
gb_inputs_unpack (GbInputs *inputs, GCancellable *cancellable, GError **error)
{
  const GbInput *first = inputs->opened->pdata[0];

  if (gb_file_kind_is_packed (gb_file_get_kind (first->file)))
    inputs->items = gb_unpack_traces (first, inputs->left_out, &inputs->n_damaged, cancellable, error);
  else
    inputs->items = g_ptr_array_ref (inputs->opened);
  if (inputs->items != NULL)
    drop_logs_among_traces (inputs->items, inputs->left_out);
  return inputs->items != NULL;
}

gboolean
gb_inputs_check_unchanged (const GbInputs *inputs, GError **error)
{
  for (guint i = 0; i < inputs->opened->len; i++)
    if (!gb_file_check_unchanged (((const GbInput *) inputs->opened->pdata[i])->file, error))
      return FALSE;
  return TRUE;
}
