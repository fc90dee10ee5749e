/* Parses a command's options and operands. */
#include <glib/gi18n.h>

#include "app/cli/gb-cli.h"
#include "app/cli/gb-naming-options.h"
#include "app/cli/gb-schema-options.h"
#include "app/cli/gb-set-options.h"
#include "config.h"
#include "import/gb-package.h"
#include "model/base/gb-error.h"
#include "model/base/gb-shell.h"
#include "model/base/gb-suggestion.h"

/* While this is set, parsing only lists the options, and fails. */
static GArray *listed_options;

char **
gb_cli_join_ranges (char **arguments)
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

gboolean
gb_cli_parse_format (const char *typed, const char *const *names, guint *index, GError **error)
{
  for (*index = 0; names[*index] != NULL; ++*index)
    if (typed == NULL || g_ascii_strcasecmp (typed, names[*index]) == 0)
      return TRUE;
  gb_set_name_error (error, GB_ERROR_USAGE, typed, names, _ ("there is no format “%s”"), typed);
  return FALSE;
}

static gboolean
parse_output (const char *format, GbOutput *output, GError **error)
{
  guint index;
  const gboolean is_known =
    gb_cli_parse_format (format, (const char *const[]){ "text", "csv", "json", NULL }, &index, error);

  *output = index;
  return is_known;
}

/* Fails unless there is an operand, or it is in brackets. */
static char **
list_operands (const GbCommand *command, char **rest, const GPtrArray *option_names, GError **error)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  gboolean options_ended = FALSE;

  for (guint i = 1; rest[i] != NULL; i++)
    if (!options_ended && g_str_equal (rest[i], "--"))
      options_ended = TRUE;
    else if (!options_ended && rest[i][0] == '-' && rest[i][1] != '\0')
      {
        g_autofree char *name = g_strndup (rest[i], strcspn (rest[i], "="));
        g_autofree char *suggestion =
          gb_suggestion_write (name + strspn (name, "-"), (const char *const *) option_names->pdata, "--");

        g_set_error (error, GB_ERROR, GB_ERROR_USAGE, _ ("%s has no option %s; %s"), command->name, name,
                     suggestion);
        return NULL;
      }
    else
      g_strv_builder_add (builder, rest[i]);

  g_auto (GStrv) operands = g_strv_builder_end (builder);

  if (operands[0] != NULL || *command->operand == '[')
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
    {
      if ((options->flags & G_OPTION_FLAG_HIDDEN) == 0)
        g_ptr_array_add (names, (gpointer) options->long_name);
      if (listed_options != NULL)
        g_array_append_vals (listed_options, options, 1);
    }
}

/* Before the trace is opened, as the command may name one of the package's tables. */
void
gb_cli_use_packaged_files (const char *path)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GbProfile) tabs = gb_package_read_tabs (path, &error);

  /* The profile in any other archive only adds tables: nobody asked for it to change the answer. */
  for (GbReferenceKind kind = 0; tabs != NULL && kind < GB_REFERENCE_TABLES && !gb_path_is_package (path);
       kind++)
    gb_profile_remove_files (tabs, kind);
  if (tabs != NULL)
    gb_naming_options_add_profile (tabs);
  else if (error != NULL && gb_path_is_package (path))
    gb_cli_complain (error->message);
}

/* With --together, all the traces among @operands, which it takes, become the one path of their set. */
static char **
join_traces (const GbCommand *command, char **operands, GError **error)
{
  g_auto (GStrv) typed = operands;
  const char *after = strstr (command->operand, "TRACE ");
  /* Such as the query of "TRACE QUERY". */
  const guint n_others = after != NULL;
  const guint n_traces = g_strv_length (typed) - n_others;

  if (strstr (command->operand, "TRACE") == NULL || (after != NULL && strstr (after + 1, "TRACE") != NULL) ||
      !gb_set_options_apply_to (n_traces))
    return g_steal_pointer (&typed);

  g_autofree char *path = gb_set_options_join (typed, n_traces, FALSE, error);

  return path != NULL ? g_strdupv ((char *[]){ path, typed[n_traces], NULL }) : NULL;
}

/* Takes @operands. An assistant's paths were checked as they are, and so stay as they are. */
static char **
expand_traces (const GbCommand *command, char **operands, GError **error)
{
  if (operands == NULL || strstr (command->operand, "TRACE") == NULL || gb_cli_is_serving ())
    return operands;

  g_auto (GStrv) typed = operands;
  g_autoptr (GStrvBuilder) expanded = g_strv_builder_new ();
  const guint n_traces = g_strv_length (typed) - (strstr (command->operand, "QUERY") != NULL);

  for (guint i = 0; i < n_traces; i++)
    {
      g_auto (GStrv) paths = gb_shell_expand (typed[i]);

      if (paths[0] == NULL)
        {
          g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _ ("no file matches %s"), typed[i]);
          return NULL;
        }
      g_strv_builder_addv (expanded, (const char **) paths);
    }
  g_strv_builder_addv (expanded, (const char **) typed + n_traces);
  return g_strv_builder_end (expanded);
}

static gboolean
asks_for_each (char **arguments)
{
  for (; *arguments != NULL && !g_str_equal (*arguments, "--"); arguments++)
    if (g_str_equal (*arguments, "--each"))
      return TRUE;
  return FALSE;
}

/* With --each, the @operands, which it takes, stay apart. */
static char **
keep_apart (char **operands, GError **error)
{
  if (!gb_set_options_apply_to (1))
    return operands;
  g_strfreev (operands);
  g_set_error_literal (
    error, GB_ERROR, GB_ERROR_USAGE,
    _ ("--each keeps the traces apart, so it takes no option that puts files on one timeline"));
  return NULL;
}

static char **
parse (const GbCommand *command, char **arguments, const GOptionEntry *const *options, GbOutput *output,
       GError **error)
{
  g_autofree char *usage = g_strjoin (" ", "goldbar-cli", command->name, NULL);
  g_autoptr (GOptionContext) context = g_option_context_new (command->operand);
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (16, NULL, TRUE);
  g_auto (GStrv) rest = gb_cli_join_ranges (arguments);
  g_autofree char *details = gb_shell_requote (_ (command->details));
  g_autofree char *format = NULL;
  g_autoptr (GError) refusal = NULL;
  const GOptionEntry common[] = { { "format", 0, 0, G_OPTION_ARG_FILENAME, &format,
                                    N_ ("text (the default), csv or json"), N_ ("FORMAT") },
                                  { NULL } };

  g_set_prgname (usage);
  g_ptr_array_add (names, (gpointer) "help");
  g_option_context_set_summary (context, _ (command->summary));
  g_option_context_set_description (context, details);
  g_option_context_set_ignore_unknown_options (context, TRUE);
  for (; *options != NULL; options++)
    add_options (context, *options, names);
  if (strstr (command->operand, "TRACE") != NULL)
    {
      add_options (context, gb_naming_option_entries, names);
      add_options (context, gb_schema_option_entries, names);
      if (strstr (strstr (command->operand, "TRACE") + 1, "TRACE") == NULL)
        add_options (context, gb_set_option_entries, names);
    }
  if (output != NULL)
    add_options (context, common, names);

  if (listed_options != NULL)
    return NULL;
  if (!g_option_context_parse_strv (context, &rest, &refusal))
    {
      g_set_error_literal (error, GB_ERROR, GB_ERROR_USAGE, refusal->message);
      return NULL;
    }
  if (strstr (command->operand, "TRACE") != NULL && !gb_schema_options_load_tables (error))
    return NULL;

  char **operands = output == NULL || parse_output (format, output, error)
                      ? expand_traces (command, list_operands (command, rest, names, error), error)
                      : NULL;

  for (guint i = 0; operands != NULL && operands[i] != NULL && strstr (command->operand, "TRACE") != NULL;
       i++)
    gb_cli_use_packaged_files (operands[i]);
  if (operands != NULL && asks_for_each (arguments))
    return keep_apart (operands, error);
  return operands != NULL ? join_traces (command, operands, error) : NULL;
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
      _ ("%s takes one %s, but “%s” is a second; a name with spaces needs quotes, and several files "
         "share one timeline with --together"),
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

char **
gb_cli_parse_with_program (const GbCommand *command, char **arguments, const GOptionEntry *const *options,
                           GError **error)
{
  guint n_own = 0;

  while (arguments[n_own] != NULL && !g_str_equal (arguments[n_own], "--"))
    n_own++;

  g_autofree char **own = g_memdup2 (arguments, (n_own + 1) * sizeof *own);

  own[n_own] = NULL;

  g_auto (GStrv) operands = parse (command, own, options, NULL, error);

  if (operands != NULL && operands[0] == NULL)
    return g_strdupv (arguments + n_own + (arguments[n_own] != NULL));
  if (operands != NULL)
    g_set_error (error, GB_ERROR, GB_ERROR_USAGE,
                 _ ("“%s” is no option of %s; a command to run comes after “--”"), operands[0],
                 command->name);
  return NULL;
}

char **
gb_cli_parse_traces (const GbCommand *command, char **arguments, const GOptionEntry *const *options,
                     GbOutput *output, char **last, GError **error)
{
  if (!asks_for_each (arguments))
    {
      g_autofree char *path = last != NULL
                                ? gb_cli_parse_two (command, arguments, options, output, last, error)
                                : gb_cli_parse (command, arguments, options, output, error);

      return path != NULL ? g_strdupv ((char *[]){ path, NULL }) : NULL;
    }

  g_auto (GStrv) operands = parse (command, arguments, options, output, error);

  if (operands != NULL && last != NULL && operands[1] == NULL)
    {
      g_set_error (error, GB_ERROR, GB_ERROR_USAGE, _ ("%s needs %s; see “goldbar-cli %s --help”"),
                   command->name, command->operand, command->name);
      return NULL;
    }
  if (operands != NULL && last != NULL)
    *last = g_steal_pointer (&operands[g_strv_length (operands) - 1]);
  return g_steal_pointer (&operands);
}

GArray *
gb_cli_list_options (const GbCommand *command)
{
  g_autoptr (GError) error = NULL;

  listed_options = g_array_new (FALSE, FALSE, sizeof (GOptionEntry));
  command->run ((char *[]){ (char *) command->name, NULL }, &error);
  return g_steal_pointer (&listed_options);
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
