/* Opens a command's trace, with the schemas and symbols that its options ask for. */
#include <glib/gi18n.h>

#include "app/cli/gb-cli.h"
#include "app/cli/gb-naming-options.h"
#include "app/cli/gb-schema-options.h"
#include "import/gb-import.h"
#include "import/gb-inputs.h"
#include "model/analysis/health/gb-health.h"
#include "model/analysis/machine/gb-joined-text.h"
#include "model/base/gb-error.h"
#include "model/store/gb-file-set.h"
#include "model/trace/gb-log-facts.h"

/* The two sides of a comparison. */
#define MOST_KEPT 2

typedef struct
{
  char *identity; /* of the path and its files */
  GbTrace *trace;
} Kept;

static gboolean hides_progress;
static Kept kept[MOST_KEPT]; /* the newest first */
static GMutex kept_lock;

void
gb_cli_hide_progress (void)
{
  hides_progress = TRUE;
}

static void
show_progress (double fraction, gpointer user_data)
{
  int *shown = user_data;
  int percent = (int) (fraction * 100);

  if (percent != *shown)
    gb_cli_show_progress ("%s %d%%", _ ("Importing…"), percent);
  *shown = percent;
}

/* An assistant cannot ask for symbols, so it gets those that the window loads unasked. */
static gboolean
name_code (GbTrace *trace, gboolean is_for_assistant, GError **error)
{
  if (!gb_naming_options_load_files (trace, error))
    return FALSE;
  if (!gb_naming_options_ask_for_symbols ())
    return !is_for_assistant || gb_trace_get_recorder (trace)->is_linux ||
           gb_naming_options_load_symbols (trace, FALSE, error);
  if (!gb_naming_options_load_symbols (trace, FALSE, error))
    return FALSE;

  const GPtrArray *modules = gb_trace_get_modules (trace);

  if (modules->len > 0 && gb_code_modules_count_loaded (modules) == 0)
    gb_cli_complain (_ ("no symbols were found; “goldbar-cli symbols” says where they were looked for"));
  return TRUE;
}

static void
name_left_out (const GbTrace *trace)
{
  const GArray *sources = gb_trace_get_salvage (trace)->sources;
  g_auto (GStrv) notes = gb_joined_list_notes (trace);

  for (guint i = 0; notes[i] != NULL; i++)
    gb_cli_complain (notes[i]);

  for (guint i = 0; i < sources->len; i++)
    if (g_array_index (sources, GbSource, i).session == NULL)
      {
        g_autofree char *message = g_strdup_printf (_ ("%s was left out; see “goldbar-cli check”"),
                                                    g_array_index (sources, GbSource, i).name);

        gb_cli_complain (message);
      }
}

static void
name_assumptions (const GbTrace *trace)
{
  g_autofree char *assumptions = gb_log_describe_assumptions (trace);
  g_autofree char *name = g_filename_display_name (gb_trace_get_path (trace));

  if (assumptions == NULL)
    return;

  g_autofree char *advice = g_strdup_printf (_ ("%s; see --log-year and --log-zone"), assumptions);
  g_autofree char *message = g_strconcat (name, ": ", advice, NULL);

  gb_cli_complain (gb_trace_get_joined (trace) != NULL ? advice : message);
}

static GbTrace *
open_trace (const char *path, gboolean rebuild, gboolean is_for_assistant, GCancellable *cancellable,
            GError **error)
{
  int shown = -1;
  GbImportOptions options = gb_naming_options_get_import_options ();

  options.rebuild = rebuild;
  options.progress = !hides_progress && gb_cli_shows_progress () ? show_progress : NULL;
  options.progress_data = &shown;
  options.cancellable = cancellable;
  g_autoptr (GbTrace) trace = gb_import_open (path, &options, error);

  if (trace != NULL && !gb_schema_options_apply (trace, error))
    g_clear_pointer (&trace, gb_trace_unref);
  if (shown >= 0 || is_for_assistant)
    gb_cli_clear_progress ();
  return trace != NULL && name_code (trace, is_for_assistant, error) ? g_steal_pointer (&trace) : NULL;
}

/* NULL if it cannot be opened. */
static gboolean
append_identity (GString *identity, const char *path)
{
  g_autoptr (GbInputs) inputs = gb_inputs_open (path, NULL);
  g_autofree char *files = inputs != NULL ? gb_inputs_identify (inputs, NULL) : NULL;

  if (files != NULL)
    g_string_append_printf (identity, "%s\n%s", path, files);
  return files != NULL;
}

/* Of the path, and of the files that it names if it is a set. NULL if one cannot be opened. */
static char *
identify (const char *path)
{
  g_auto (GStrv) paths = gb_file_set_list_paths (path);
  g_autoptr (GString) identity = g_string_new (NULL);
  gboolean is_known = append_identity (identity, path);

  for (guint i = 0; is_known && paths[i] != NULL; i++)
    is_known = g_str_equal (paths[i], path) || append_identity (identity, paths[i]);
  return is_known ? g_strdup (identity->str) : NULL;
}

static GbTrace *
find_kept (const char *identity)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&kept_lock);

  for (guint i = 0; i < MOST_KEPT; i++)
    if (g_strcmp0 (kept[i].identity, identity) == 0)
      return gb_trace_ref (kept[i].trace);
  return NULL;
}

/* Takes over @newest, and closes the oldest. */
static void
keep (Kept newest)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&kept_lock);

  g_free (kept[MOST_KEPT - 1].identity);
  g_clear_pointer (&kept[MOST_KEPT - 1].trace, gb_trace_unref);
  memmove (kept + 1, kept, sizeof kept - sizeof *kept);
  kept[0] = newest;
}

void
gb_cli_close_kept_traces (void)
{
  for (guint i = 0; i < MOST_KEPT; i++)
    keep ((Kept){ 0 });
}

static gboolean
open_and_run (const char *path, gboolean rebuild, gboolean is_for_assistant, GCancellable *cancellable,
              GbTraceFunc func, gpointer user_data, GError **error)
{
  g_autofree char *identity = is_for_assistant ? identify (path) : NULL;
  g_autoptr (GbTrace) trace = identity != NULL && !rebuild ? find_kept (identity) : NULL;

  if (trace != NULL)
    gb_cli_clear_progress ();
  else if ((trace = open_trace (path, rebuild, is_for_assistant, cancellable, error)) == NULL)
    return FALSE;
  else if (identity != NULL)
    keep ((Kept){ g_steal_pointer (&identity), gb_trace_ref (trace) });
  name_left_out (trace);
  name_assumptions (trace);
  return func (trace, user_data, error);
}

static gboolean
run_with_trace (const char *path, gboolean is_for_assistant, GCancellable *cancellable, GbTraceFunc func,
                gpointer user_data, GError **error)
{
  g_autoptr (GError) first = NULL;

  if (open_and_run (path, FALSE, is_for_assistant, cancellable, func, user_data, &first))
    return TRUE;
  if (g_error_matches (first, GB_ERROR, GB_ERROR_STORE_DAMAGED))
    return open_and_run (path, TRUE, is_for_assistant, cancellable, func, user_data, error);
  if (gb_error_is_apart (first))
    g_set_error (error, GB_ERROR, first->code, "%s. %s%s%s", first->message,
                 first->code == GB_ERROR_ZONES_APART ? _ ("Give the zone with --log-zone. ") : "",
                 _ ("Move one with --shift or --match; “--match B@0s --with A@0s” starts two together"),
                 first->code != GB_ERROR_YEARS_APART ? _ (". Or give --anyway") : "");
  else
    g_propagate_error (error, g_steal_pointer (&first));
  return FALSE;
}

gboolean
gb_cli_with_trace (const char *path, GbTraceFunc func, gpointer user_data, GError **error)
{
  return run_with_trace (path, gb_cli_is_serving (), NULL, func, user_data, error);
}

gboolean
gb_cli_with_one_of_many (const char *path, GCancellable *cancellable, GbTraceFunc func, gpointer user_data,
                         GError **error)
{
  return run_with_trace (path, FALSE, cancellable, func, user_data, error);
}

gboolean
gb_cli_check_range (const GbTrace *trace, GbRange range, GError **error)
{
  const GbRange full = gb_trace_get_info (trace)->full;

  if (range.start_ns <= full.end_ns && range.end_ns >= full.start_ns)
    return TRUE;

  g_autofree char *asked = gb_health_describe_range (range);
  g_autofree char *whole = gb_health_describe_range (full);
  g_autofree char *name = g_filename_display_name (gb_trace_get_path (trace));

  g_set_error (error, GB_ERROR, GB_ERROR_USAGE, _ ("the range %s lies outside %s, which runs from %s"), asked,
               name, whole);
  return FALSE;
}
