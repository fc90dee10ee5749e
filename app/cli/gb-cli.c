#include "app/cli/gb-cli.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <stdio.h>

#include "app/cli/gb-locale.h"
#include "app/cli/gb-naming-options.h"
#include "app/cli/gb-schema-options.h"
#include "config.h"
#include "import/gb-import.h"
#include "model/base/gb-error.h"
#include "model/base/gb-platform.h"
#include "model/base/gb-text.h"

static GbExitStatus status_when_done = GB_EXIT_DONE;
static gboolean hides_progress;

static void
print_utf8 (const char *text)
{
  fputs (text, stdout);
}

void
gb_cli_set_up_locale (void)
{
  gb_platform_survive_size_limit ();
  gb_locale_set_up ();
  /* In the C locale of a script, GLib would print every other letter as a question mark. */
  g_set_print_handler (print_utf8);
}

/* GOption gives an option one value. */
static char **
join_range_values (char **arguments)
{
  g_autoptr (GStrvBuilder) joined = g_strv_builder_new ();

  for (guint i = 0; arguments[i] != NULL; i++)
    {
      g_autofree char *option = g_strndup (arguments[i], strcspn (arguments[i], "="));
      gboolean is_range = g_str_has_prefix (option, "--") && g_str_has_suffix (option, "-range");
      gboolean is_apart = g_str_equal (arguments[i], option);
      const char *from = !is_range ? NULL : is_apart ? arguments[i + 1] : strchr (arguments[i], '=') + 1;
      const char *to = from != NULL ? arguments[i + 1 + is_apart] : NULL;
      g_autofree char *range = to != NULL ? g_strconcat (option, "=", from, "\n", to, NULL) : NULL;

      g_strv_builder_add (joined, range != NULL ? range : arguments[i]);
      i += range != NULL ? 1 + is_apart : 0;
    }
  return g_strv_builder_end (joined);
}

static gboolean
parse_output (const char *format, GbOutput *output, GError **error)
{
  static const char *const names[] = { "text", "csv", "json", NULL };

  for (*output = 0; names[*output] != NULL; ++*output)
    if (format == NULL || g_ascii_strcasecmp (format, names[*output]) == 0)
      return TRUE;
  g_set_error (error, GB_ERROR, GB_ERROR_USAGE, _ ("there is no format “%s”; the nearest is “%s”"), format,
               gb_text_nearest (format, names));
  return FALSE;
}

/* They are at least one. */
static char **
list_operands (const GbCommand *command, char **rest, const GPtrArray *option_names, GError **error)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  gboolean options_ended = FALSE;

  for (guint i = 1; rest[i] != NULL; i++)
    if (!options_ended && g_str_equal (rest[i], "--"))
      options_ended = TRUE;
    else if (!options_ended && rest[i][0] == '-')
      {
        g_autofree char *name = g_strndup (rest[i], strcspn (rest[i], "="));

        g_set_error (error, GB_ERROR, GB_ERROR_USAGE, _ ("%s has no option %s; the nearest is --%s"),
                     command->name, name,
                     gb_text_nearest (name + strspn (name, "-"), (const char *const *) option_names->pdata));
        return NULL;
      }
    else
      g_strv_builder_add (builder, rest[i]);

  g_auto (GStrv) operands = g_strv_builder_end (builder);

  if (operands[0] != NULL)
    return g_steal_pointer (&operands);
  g_set_error (error, GB_ERROR, GB_ERROR_USAGE, _ ("%s needs %s; see “goldbar-cli %s --help”"), command->name,
               command->operand, command->name);
  return NULL;
}

static void
add_options (GOptionContext *context, const GOptionEntry *options, GPtrArray *names)
{
  g_option_context_add_main_entries (context, options, GETTEXT_PACKAGE);
  for (; options->long_name != NULL; options++)
    g_ptr_array_add (names, (gpointer) options->long_name);
}

static char **
parse (const GbCommand *command, char **arguments, const GOptionEntry *const *options, GbOutput *output,
       GError **error)
{
  g_autofree char *usage = g_strjoin (" ", "goldbar-cli", command->name, NULL);
  g_autoptr (GOptionContext) context = g_option_context_new (command->operand);
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (16, NULL, TRUE);
  g_auto (GStrv) rest = join_range_values (arguments);
  g_autofree char *format = NULL;
  g_autoptr (GError) refusal = NULL;
  const GOptionEntry common[] = { { "format", 0, 0, G_OPTION_ARG_FILENAME, &format,
                                    N_ ("text (the default), csv or json"), N_ ("FORMAT") },
                                  { NULL } };

  g_set_prgname (usage);
  g_ptr_array_add (names, (gpointer) "help");
  g_option_context_set_summary (context, _ (command->summary));
  g_option_context_set_description (context, _ (command->details));
  g_option_context_set_ignore_unknown_options (context, TRUE);
  for (; *options != NULL; options++)
    add_options (context, *options, names);
  if (strstr (command->operand, "TRACE") != NULL)
    {
      add_options (context, gb_naming_option_entries, names);
      add_options (context, gb_schema_option_entries, names);
    }
  if (output != NULL)
    add_options (context, common, names);

  if (!g_option_context_parse_strv (context, &rest, &refusal))
    {
      g_set_error_literal (error, GB_ERROR, GB_ERROR_USAGE, refusal->message);
      return NULL;
    }
  return output == NULL || parse_output (format, output, error) ? list_operands (command, rest, names, error)
                                                                : NULL;
}

char *
gb_cli_parse (const GbCommand *command, char **arguments, const GOptionEntry *const *options,
              GbOutput *output, GError **error)
{
  g_auto (GStrv) operands = parse (command, arguments, options, output, error);

  if (operands != NULL && operands[1] == NULL)
    return g_strdup (operands[0]);
  if (operands != NULL)
    g_set_error (
      error, GB_ERROR, GB_ERROR_USAGE,
      _ ("%s takes one %s, but “%s” is a second; a name with spaces needs quotes, and the files of "
         "one recording open together as a folder or a zip"),
      command->name, command->operand, operands[1]);
  return NULL;
}

char *
gb_cli_parse_two (const GbCommand *command, char **arguments, const GOptionEntry *const *options,
                  GbOutput *output, char **second, GError **error)
{
  g_auto (GStrv) operands = parse (command, arguments, options, output, error);

  if (operands != NULL && g_strv_length (operands) == 2)
    {
      *second = g_strdup (operands[1]);
      return g_strdup (operands[0]);
    }
  if (operands != NULL)
    g_set_error (error, GB_ERROR, GB_ERROR_USAGE,
                 _ ("%s needs %s, each in quotes if it has spaces; see “goldbar-cli %s --help”"),
                 command->name, command->operand, command->name);
  return NULL;
}

char **
gb_cli_parse_many (const GbCommand *command, char **arguments, const GOptionEntry *const *options,
                   GError **error)
{
  return parse (command, arguments, options, NULL, error);
}

gboolean
gb_cli_parse_number (const char *option, const char *text, guint32 least, guint32 most, guint32 *number,
                     GError **error)
{
  guint64 parsed;

  if (text == NULL)
    return TRUE;
  if (!g_ascii_string_to_unsigned (text, 10, least, most, &parsed, NULL))
    {
      g_set_error (error, GB_ERROR, GB_ERROR_USAGE, _ ("%s needs a whole number from %u to %u, not “%s”"),
                   option, least, most, text);
      return FALSE;
    }
  *number = parsed;
  return TRUE;
}

gboolean
gb_cli_parse_range (const char *text, GbRange *range, GError **error)
{
  g_auto (GStrv) times = g_strsplit (text, "\n", 2);

  if (g_strv_length (times) < 2)
    {
      g_set_error_literal (error, GB_ERROR, GB_ERROR_USAGE,
                           _ ("--range needs two times, such as “--range 1.5s 2s”"));
      return FALSE;
    }
  if (!gb_time_parse (times[0], 0, &range->start_ns, error) ||
      !gb_time_parse (times[1], 0, &range->end_ns, error))
    return FALSE;
  if (gb_range_length (*range) <= 0)
    g_set_error (error, GB_ERROR, GB_ERROR_USAGE,
                 _ ("--range must end after it starts, but %s is not after %s"), times[1], times[0]);
  return gb_range_length (*range) > 0;
}

static void
show_progress (double fraction, gpointer user_data)
{
  int *shown = user_data;
  int percent = (int) (fraction * 100);

  if (percent != *shown)
    fprintf (stderr, "\r%s %d%%", _ ("Importing…"), percent);
  *shown = percent;
}

static gboolean
name_code (GbTrace *trace, GError **error)
{
  if (!gb_naming_options_load_files (trace, error))
    return FALSE;
  if (!gb_naming_options_ask_for_symbols ())
    return TRUE;
  if (!gb_naming_options_load_symbols (trace, FALSE, error))
    return FALSE;

  const GPtrArray *modules = gb_trace_get_modules (trace);

  if (modules->len > 0 && gb_code_modules_count_loaded (modules) == 0)
    gb_cli_complain (_ ("no symbols were found; “goldbar-cli symbols” says where they were looked for"));
  return TRUE;
}

static gboolean
open_and_run (const char *path, gboolean rebuild, GbTraceFunc func, gpointer user_data, GError **error)
{
  int shown = -1;
  GbImportOptions options = { rebuild,
                              !hides_progress && gb_platform_stderr_is_terminal () ? show_progress : NULL,
                              &shown, NULL, (const char *const *) gb_naming_options_get ()->dump_files };
  g_autoptr (GbTrace) trace = gb_import_open (path, &options, error);

  if (trace != NULL && !gb_schema_options_apply (trace, error))
    g_clear_pointer (&trace, gb_trace_unref);
  if (shown >= 0)
    fputs ("\r\033[K", stderr);
  return trace != NULL && name_code (trace, error) && func (trace, user_data, error);
}

gboolean
gb_cli_with_trace (const char *path, GbTraceFunc func, gpointer user_data, GError **error)
{
  g_autoptr (GError) first = NULL;

  if (open_and_run (path, FALSE, func, user_data, &first))
    return TRUE;
  if (g_error_matches (first, GB_ERROR, GB_ERROR_STORE_DAMAGED))
    return open_and_run (path, TRUE, func, user_data, error);
  g_propagate_error (error, g_steal_pointer (&first));
  return FALSE;
}

void
gb_cli_complain (const char *message)
{
  g_auto (GStrv) lines = g_strsplit (message, "\n", -1);
  g_autoptr (GString) out = g_string_new ("goldbar: ");

  for (guint i = 0; lines[i] != NULL; i++)
    {
      gb_text_append_printable (out, lines[i]);
      g_string_append_c (out, '\n');
    }
  fputs (out->str, stderr);
}

void
gb_cli_hide_progress (void)
{
  hides_progress = TRUE;
}

void
gb_cli_set_status (GbExitStatus status)
{
  status_when_done = status;
}

GbExitStatus
gb_cli_finish (const GError *error)
{
  if (error != NULL)
    {
      gb_cli_complain (error->message);
      return g_error_matches (error, GB_ERROR, GB_ERROR_USAGE) ||
                 g_error_matches (error, GB_ERROR, GB_ERROR_QUERY)
               ? GB_EXIT_USAGE
               : GB_EXIT_FAILED;
    }
  if (fflush (stdout) == 0 && !ferror (stdout))
    return status_when_done;

  g_autofree char *message = g_strdup_printf (_ ("cannot write the output: %s"), g_strerror (errno));

  gb_cli_complain (message);
  return GB_EXIT_FAILED;
}
